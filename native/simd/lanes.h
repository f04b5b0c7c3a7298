#pragma once

#include <cstdint>
#include <limits>
#include <utility>

#include "simd/vectors.h"

/// Registers of doubles, for loops whose iterations each wait on the last: several such loops run
/// side by side, a lane each. Arithmetic, comparisons and `?:` read as they do for one double.
///
/// A function that returns a register must be `always_inline`. Clang's `flatten` goes one call
/// deep, and a call that is left would look for its result where another instruction set puts it.
namespace sunbear::simd {

constexpr int kMostLanes = Register<double, Avx512>::kLanes;

template <class V>
constexpr int kDoubles = sizeof(V) / sizeof(double);

/// `value` where `present`, and NaN elsewhere. As a product, because GCC compiles one `?:` of
/// another a lane at a time.
template <class V, class Mask>
[[gnu::always_inline]] inline V missing_unless(Mask present, V value) {
  return value * (present ? V{} + 1 : V{} + std::numeric_limits<double>::quiet_NaN());
}

template <class V>
[[gnu::always_inline]] inline V load_strided(const double* first, int64_t stride) {
  return [=]<int... Lane>(std::integer_sequence<int, Lane...>) __attribute__((always_inline)) {
    return V{first[Lane * stride]...};
  }(std::make_integer_sequence<int, kDoubles<V>>{});
}

template <class V>
void store_strided(double* first, int64_t stride, V values) {
#pragma GCC unroll 8
  for (int lane = 0; lane < kDoubles<V>; ++lane) first[lane * stride] = values[lane];
}

}  // namespace sunbear::simd
