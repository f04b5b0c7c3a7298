#pragma once

#include <cmath>
#include <cstdint>

#include "simd/dispatch.h"

namespace sunbear {

/// Adds `x` to `sum`, and what that rounded away to `error` (Knuth's two-sum). Later additions
/// wait on one addition of this one, so it costs little more than a plain sum.
template <class T>
void add_exactly(T& sum, T& error, T x) {
  const T total = sum + x;
  const T part = total - sum;
  error += (sum - (total - part)) + (x - part);
  sum = total;
}

/// A sum as accurate as one in twice the precision.
struct Compensated {
  double sum = 0;
  double error = 0;

  void add(double x) { add_exactly(sum, error, x); }

  void add(const Compensated& other) {
    add(other.sum);
    error += other.error;
  }

  double value() const { return std::isfinite(sum) ? sum + error : sum; }
};

/// The sum of `term(i)`, skipping NaN. It has eight lanes at every SIMD level, so they round alike.
template <class Term>
Compensated sum_in_lanes(int64_t count, Term term) {
  return simd::vectorized([=](auto) {
    constexpr int kLanes = 8;
    double sums[kLanes] = {};
    double errors[kLanes] = {};
    const auto add = [&](int lane, double x) {
      add_exactly(sums[lane], errors[lane], x == x ? x : 0.0);
    };
    int64_t i = 0;
    for (; i + kLanes <= count; i += kLanes) {
#pragma GCC unroll 1
      for (int lane = 0; lane < kLanes; ++lane) add(lane, term(i + lane));
    }
    for (int lane = 0; i + lane < count; ++lane) add(lane, term(i + lane));
    Compensated total;
    for (int lane = 0; lane < kLanes; ++lane) total.add({sums[lane], errors[lane]});
    return total;
  });
}

}  // namespace sunbear
