#include "stage/sinks/triangle.h"

#include "core/pages.h"
#include "core/parallel.h"
#include "kernels/gather.h"
#include "kernels/triangle.h"

namespace sunbear {

Outcome triangle_sink(Pipeline& pipeline, const Spec&) {
  const Context& context = pipeline.context();
  std::vector<int64_t> widths;
  int64_t side = 0;
  for (size_t i = 0; i < pipeline.outputs(); ++i) side += widths.emplace_back(pipeline.width(i));
  expect(side > 0, "a column");
  check_addressable(side);
  pages::check_room(8.0 * side * side, "a triangle of so many columns");

  // The tree is a binary counter of morsels, so its shape does not depend on the size of a wave.
  std::vector<Triangle> open;
  const auto merge_last = [&] {
    context.check_cancelled();
    open[open.size() - 2].absorb(open.back());
    open.pop_back();
  };
  const int64_t wave = context.threads * std::clamp<int64_t>((1 << 16) / (side * side), 1, 16);
  for (int64_t first = 0; first < pipeline.morsels(); first += wave) {
    std::vector<std::optional<Triangle>> leaves(std::min(wave, pipeline.morsels() - first));
    parallel_for(context, leaves.size(), [&](int64_t i) {
      const Batch batch = pipeline.run(first + i);
      leaves[i].emplace(side).absorb(batch.columns, widths);
    });
    for (size_t i = 0; i < leaves.size(); ++i) {
      open.push_back(std::move(*leaves[i]));
      for (int64_t done = first + i + 1; done % 2 == 0; done /= 2) merge_last();
    }
  }
  while (open.size() > 1) merge_last();
  return Table{side, {Column(open[0].cells(), side)}}.outcome();
}

}  // namespace sunbear
