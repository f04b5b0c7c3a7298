#include "stage/sinks/sinks.h"
#include "core/parallel.h"
#include "kernels/concat.h"
#include "spill/spill.h"
#include "spill/table_writer.h"

namespace sunbear {

Outcome spill_sink(Pipeline& pipeline, const Spec& sink) {
  spill::TableWriter table(sink, pipeline.morsels());
  for (size_t c = 0; c < pipeline.outputs(); ++c)
    table.add_column(pipeline.peek().columns[c].type, pipeline.width(c));
  std::atomic<int64_t> rows{0};
  parallel_for(pipeline.context(), pipeline.morsels(), [&](int64_t morsel) {
    const Batch batch = pipeline.run(morsel);
    rows.fetch_add(batch.rows, std::memory_order_relaxed);
    for (size_t c = 0; c < table.columns(); ++c) table.write(c, morsel, batch.columns[c]);
  });
  return std::move(table).finish(rows);
}

Outcome fold_sink(Pipeline& pipeline, const Spec& sink) {
  const int64_t width = sink["width"].count();
  expect(pipeline.outputs() == 1 && width > 0 && width <= kMaxPosition, "a column and a width");
  const Array cells = contiguous(collect(pipeline).columns[0], pipeline.context());
  expect(cells.length % width == 0, "whole rows");
  return {cells.length / width, {chunked(cells, width, pipeline.context())}};
}

Outcome splice_sink(Pipeline& pipeline, const Spec& sink) {
  Outcome outcome;
  for (const Spec& ranges : sink["columns"].list()) {
    std::shared_ptr<SpilledColumn> column;
    for (const Spec& range : ranges.list()) {
      const auto source = spilled_input(pipeline.inputs(), range["input"]);
      if (!column) column = std::make_shared<SpilledColumn>(source->type(), source->width());
      column->append(*source, {range["first"].count(), range["rows"].count()});
    }
    expect(column != nullptr, "something to splice");
    outcome.rows = column->rows();
    outcome.results.emplace_back(std::move(column));
  }
  return outcome;
}

}  // namespace sunbear
