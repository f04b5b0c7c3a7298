#include "stage/sinks/regions.h"

#include "kernels/geo/regions.h"

namespace sunbear {

Outcome regions_sink(Pipeline& pipeline, const Spec&) {
  expect(pipeline.outputs() == 1, "one column of shapes");
  const Array shapes = collect_contiguous(pipeline)[0];
  return Table{1, {geo::Regions::build(shapes, pipeline.context())}}.outcome();
}

}  // namespace sunbear
