#include <atomic>

#include "csv/csv.h"
#include "csv/row_printer.h"
#include "io/outlet.h"

namespace sunbear {

Outcome csv_sink(Pipeline& pipeline, const Spec& sink) {
  std::vector<int64_t> widths;
  for (size_t c = 0; c < pipeline.outputs(); ++c) widths.push_back(pipeline.width(c));
  const csv::RowPrinter printer(sink, std::move(widths));

  // Readers take last lines of bare separators for a spreadsheet's padding, so the very last says
  // that it is a row. A morsel that ends in such a line keeps it apart, to be held back.
  const std::string bare = printer.bare_row();
  std::optional<Piece> held_back;
  std::atomic<int64_t> rows{0};

  const auto print = [&](int64_t morsel) -> Pieces {
    const Batch batch = pipeline.run(morsel);
    if (batch.rows == 0) return {};
    rows += batch.rows;
    const Piece lines = Piece::of_text(printer.print(batch));
    if (!printer.is_bare(batch, batch.rows - 1)) return {lines};
    return {{lines.bytes, lines.size - std::ssize(bare)}, Piece::copy_of(bare)};
  };
  const auto hold_back = [&](int64_t, Pieces& pieces) {
    if (pieces.empty()) return;
    const std::optional<Piece> earlier = std::exchange(held_back, {});
    if (pieces.size() == 2) {
      held_back = pieces.back();
      pieces.pop_back();
    }
    if (earlier) pieces.insert(pieces.begin(), *earlier);
  };

  Outlet outlet(sink["outlet"], pipeline.context());
  outlet.write_each(pipeline.morsels(), print, hold_back);
  if (held_back) outlet.write("\"\"" + bare);
  return std::move(outlet).finish(rows);
}

}  // namespace sunbear
