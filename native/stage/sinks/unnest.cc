#include "core/parallel.h"
#include "kernels/concat.h"
#include "kernels/functions/lists.h"
#include "stage/sinks/sinks.h"

namespace sunbear {

Outcome unnest_sink(Pipeline& pipeline, const Spec&) {
  expect(pipeline.outputs() == 1 && pipeline.width(0) == 1, "one column");
  std::vector<Array> chunks(pipeline.morsels());
  parallel_for(pipeline.context(), chunks.size(), [&](int64_t morsel) {
    chunks[morsel] = sealed(unnest(pipeline.run(morsel).columns[0]));
  });
  Column items = coalesce(Type::Text, std::move(chunks), 1, pipeline.context());
  return Table{items.rows(), {std::move(items)}}.outcome();
}

}  // namespace sunbear
