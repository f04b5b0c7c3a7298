#include "core/parallel.h"
#include "kernels/concat.h"
#include "stage/sinks/sinks.h"

namespace sunbear {

/// Morsels are read in rounds whose sizes are fixed, so which are read never depends on timing.
Outcome head_sink(Pipeline& pipeline, const Spec& sink) {
  constexpr int64_t kLongestRound = 32;
  const Context& context = pipeline.context();
  const int64_t stop = sink["stop"].count();
  std::vector<std::vector<Array>> chunks(pipeline.outputs());
  int64_t rows = 0;
  int64_t first = 0;
  do {
    std::vector<Batch> round(std::min({first + 1, kLongestRound, pipeline.morsels() - first}));
    parallel_for(context, round.size(), [&](int64_t i) { round[i] = pipeline.run(first + i); });
    for (Batch& batch : round) {
      if (rows >= stop && first > 0) break;
      rows += batch.rows;
      for (size_t c = 0; c < chunks.size(); ++c) chunks[c].push_back(std::move(batch.columns[c]));
    }
    first += round.size();
  } while (rows < stop && first < pipeline.morsels());

  const int64_t end = std::min(rows, stop);
  const int64_t start = std::min(end, sink["start"].count());
  Table table{end - start};
  for (size_t c = 0; c < chunks.size(); ++c) {
    const Type type = chunks[c][0].type;
    const Column column = coalesce(type, std::move(chunks[c]), pipeline.width(c), context);
    table.columns.push_back(column.slice(start, table.rows));
  }
  return std::move(table).outcome();
}

}  // namespace sunbear
