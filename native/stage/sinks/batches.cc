#include "stage/sinks/batches.h"

#include "core/parallel.h"
#include "io/channel.h"
#include "kernels/concat.h"

namespace sunbear {
namespace {

/// The morsels of the next part.
struct Pending {
  std::vector<Batch> batches;
  int64_t rows = 0;
  int64_t bytes = 0;

  void add(Batch batch) {
    rows += batch.rows;
    for (const Array& cells : batch.columns) bytes += cells.size_in_bytes();
    batches.push_back(std::move(batch));
  }

  void send(const Pipeline& pipeline) && {
    if (rows == 0) return;
    Outcome part{rows};
    for (size_t c = 0; c < pipeline.outputs(); ++c) {
      std::vector<Array> chunks;
      for (Batch& batch : batches) chunks.push_back(std::move(batch.columns[c]));
      const Type type = chunks[0].type;
      part.results.push_back(
          coalesce(type, std::move(chunks), pipeline.width(c), pipeline.context()));
    }
    Channel::current().send(std::move(part));
  }
};

}  // namespace

Outcome batches_sink(Pipeline& pipeline, const Spec& sink) {
  const Context& context = pipeline.context();
  const int64_t most_morsels = sink["morsels"].integer_or(INT64_MAX);
  const int64_t most_bytes = sink["bytes"].integer_or(INT64_MAX);
  const int64_t wave = std::max(8, 2 * context.threads);
  int64_t rows = 0;
  Pending pending;
  for (int64_t first = 0; first < pipeline.morsels(); first += wave) {
    std::vector<Batch> batches(std::min(wave, pipeline.morsels() - first));
    parallel_for(context, batches.size(), [&](int64_t i) {
      batches[i] = pipeline.run(first + i);
      for (Array& cells : batches[i].columns) cells = sealed(std::move(cells));
    });
    for (Batch& batch : batches) {
      rows += batch.rows;
      pending.add(std::move(batch));
      if (std::ssize(pending.batches) >= most_morsels || pending.bytes >= most_bytes)
        std::exchange(pending, {}).send(pipeline);
    }
  }
  std::move(pending).send(pipeline);
  return {rows};
}

}  // namespace sunbear
