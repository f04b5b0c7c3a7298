// Every orient is rows of cells with fixed text around them, which TypeScript chooses.
#include "io/outlet.h"
#include "json/json.h"
#include "json/printer.h"

namespace sunbear {
namespace {

using json::Printer;

/// The text around the cells of each row.
class Template {
 public:
  Template(const Pipeline& pipeline, const Spec& sink) : printer_(sink["style"]) {
    for (const Spec& form : sink["forms"].list()) forms_.emplace_back(form);
    expect(forms_.size() == pipeline.outputs(), "a form for each output");
    size_t columns = 0;
    for (size_t r = 0; r < forms_.size(); ++r) columns += widths_.emplace_back(pipeline.width(r));
    for (const Spec& text : sink["texts"].list()) {
      texts_.push_back({all_.size(), text.text().size()});
      all_ += text.text();
    }
    expect(texts_.size() == columns + 1, "text before each column and after the last");
    all_.append(kCopied, '\0');
  }

  Array print(const Batch& batch) const {
    std::vector<Array> runs;
    std::vector<Printer::Print> prints;
    for (size_t r = 0; r < forms_.size(); ++r) {
      runs.push_back(counted(batch.columns[r]));
      expect(runs[r].length == batch.rows * widths_[r], "runs of one length");
      prints.push_back(Printer::choose(forms_[r], runs[r].type));
    }
    TextBuilder out(1, batch.rows * (all_.size() - kCopied + 8 * texts_.size()));
    for (int64_t row = 0; row < batch.rows; ++row) {
      const Text* text = texts_.data();
      for (size_t r = 0; r < runs.size(); ++r) {
        for (int64_t i = row * widths_[r]; i < (row + 1) * widths_[r]; ++i) {
          write(out, *text++);
          if (runs[r].is_valid(i))
            prints[r](printer_, out, forms_[r], runs[r], i);
          else
            out.write(forms_[r].is_key ? "\"null\"" : "null");
        }
      }
      write(out, *text);
    }
    out.end_cell();
    return std::move(out).finish();
  }

 private:
  static constexpr size_t kCopied = 32;

  struct Text {
    size_t start;
    size_t size;
  };

  void write(TextBuilder& out, Text text) const {
    if (text.size > kCopied) return out.write({all_.data() + text.start, text.size});
    // A copy of a fixed size is inlined, and both sides are padded.
    std::memcpy(out.reserve(text.size), all_.data() + text.start, kCopied);
    out.advance(text.size);
  }

  const Printer printer_;
  std::vector<Printer::Form> forms_;
  std::vector<int64_t> widths_;
  std::string all_;
  std::vector<Text> texts_;
};

}  // namespace

Outcome json_sink(Pipeline& pipeline, const Spec& sink) {
  const Template row(pipeline, sink);
  int64_t unwanted = sink["separator"].count();
  std::atomic<int64_t> rows{0};
  Outlet outlet(sink["outlet"], pipeline.context());
  outlet.write_each(
      pipeline.morsels(),
      [&](int64_t morsel) {
        const Batch batch = pipeline.run(morsel);
        rows += batch.rows;
        return Pieces{Piece::of_text(row.print(batch))};
      },
      [&](int64_t, Pieces& pieces) {
        // The first row has none before it to be separated from.
        const int64_t cut = std::min(unwanted, pieces[0].size);
        pieces[0] = {pieces[0].bytes.from(cut), pieces[0].size - cut};
        unwanted -= cut;
      });
  return std::move(outlet).finish(rows);
}

}  // namespace sunbear
