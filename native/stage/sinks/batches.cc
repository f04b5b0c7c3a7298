#include "stage/sinks/batches.h"

#include "core/parallel.h"
#include "io/channel.h"
#include "kernels/concat.h"

namespace sunbear {

Outcome batches_sink(Pipeline& pipeline, const Spec& sink) {
  const Context& context = pipeline.context();
  Channel& channel = Channel::current();
  const int64_t wave = std::max<int64_t>(1, sink["morsels"].count());
  int64_t rows = 0;
  for (int64_t first = 0; first < pipeline.morsels(); first += wave) {
    std::vector<Batch> batches(std::min(wave, pipeline.morsels() - first));
    parallel_for(context, batches.size(), [&](int64_t i) {
      batches[i] = pipeline.run(first + i);
      for (Array& cells : batches[i].columns) cells = sealed(std::move(cells));
    });

    Outcome part;
    for (const Batch& batch : batches) part.rows += batch.rows;
    if (part.rows == 0) continue;
    for (size_t c = 0; c < pipeline.outputs(); ++c) {
      std::vector<Array> chunks;
      for (Batch& batch : batches) chunks.push_back(std::move(batch.columns[c]));
      const Type type = chunks[0].type;
      part.results.push_back(coalesce(type, std::move(chunks), pipeline.width(c), context));
    }
    rows += part.rows;
    channel.send(std::move(part));
  }
  return {rows};
}

}  // namespace sunbear
