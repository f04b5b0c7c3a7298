#include "kernels/functions/ticks.h"

#include "simd/dispatch.h"

namespace sunbear {

Bounds span_of(const Array& ticks) {
  expect(ticks.type == Type::Int64, "ticks");
  if (ticks.validity) {
    Bounds span;
    for_each_present<int64_t>(ticks,
                              [&](int64_t, int64_t tick) { span = span | Bounds{tick, tick}; });
    return span;
  }
  return simd::vectorized([cells = ticks.data<int64_t>(), length = ticks.length](auto) {
    auto [least, most] = Bounds{};
    for (int64_t i = 0; i < length; ++i) {
      least = std::min(least, cells[i]);
      most = std::max(most, cells[i]);
    }
    return Bounds{least, most};
  });
}

}  // namespace sunbear
