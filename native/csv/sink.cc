// Morsels are printed at once, and each learns from the one before where its text goes.
#include "core/parallel.h"
#include "csv/csv.h"
#include "csv/file.h"
#include "csv/row_printer.h"
#include "csv/turns.h"

namespace sunbear {
namespace {

/// What has been printed so far.
struct Progress {
  int64_t bytes = 0;
  int64_t rows = 0;
  /// The last line has nothing but separators.
  bool ends_bare = false;
};

}  // namespace

Outcome csv_sink(Pipeline& pipeline, const Spec& sink) {
  std::vector<int64_t> widths;
  for (size_t c = 0; c < pipeline.outputs(); ++c) widths.push_back(pipeline.width(c));
  const csv::RowPrinter printer(sink, std::move(widths));
  const std::string bare = printer.bare_row();
  const std::string& header = sink["header"].text();

  std::optional<csv::File> file;
  if (!sink["path"].is_null()) {
    file.emplace(sink["path"].text(), sink["name"].text(), csv::File::Mode::Overwrite);
    file->write(0, header);
  }
  std::vector<Array> parts(file ? 0 : pipeline.morsels());
  csv::Turns<Progress> turns({.bytes = std::ssize(header)});
  parallel_for(pipeline.context(), pipeline.morsels(), [&](int64_t morsel) {
    csv::Turns<Progress>::Ticket ticket(turns, morsel);
    const Batch batch = pipeline.run(morsel);
    const Array lines = printer.print(batch);
    const std::string_view text = lines.plain_text(0);
    const bool ends_bare = batch.rows > 0 && printer.is_bare(batch, batch.rows - 1);
    const std::optional<Progress> before = ticket.take([&](Progress& progress) {
      if (batch.rows == 0) return;
      progress = {progress.bytes + std::ssize(text), progress.rows + batch.rows, ends_bare};
    });
    if (!file)
      parts[morsel] = lines;
    else if (before)
      file->write(before->bytes, text);
  });

  // Readers take last lines of bare separators for a spreadsheet's padding, so the last says it is
  // a row.
  const Progress& total = turns.last();
  const std::string marked = "\"\"" + bare;
  if (file) {
    if (total.ends_bare) file->write(total.bytes - bare.size(), marked);
    return {total.rows};
  }
  std::erase_if(parts, [](const Array& part) { return part.plain_text(0).empty(); });
  if (total.ends_bare) {
    const std::string_view last = parts.back().plain_text(0);
    TextBuilder lines(1);
    lines.write(last.substr(0, last.size() - bare.size()));
    lines.append(marked);
    parts.back() = std::move(lines).finish();
  }
  return {total.rows, {Column(Type::Text, std::move(parts))}};
}

}  // namespace sunbear
