#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/aggregates/central_moments.h"
#include "kernels/aggregates/compensated.h"
#include "simd/lanes.h"

/// What rolling and expanding windows compute. A state can `add` a row and `merge` a later state,
/// and never takes a row back: so a value that has left a window leaves no trace in its rounding.
/// One that cares for order can also `prepend`.
namespace sunbear::statistics {

// The commonest are written for a double or a register of them, with the same rounding in each
// lane. `present` is then a mask.

template <class V>
struct Sum {
  // Side by side, `sum` and `error` would be packed in one register, and each wait for the other.
  V sum{};
  V count{};
  V error{};

  template <class Mask = bool>
  void add(V x, Mask present = true) {
    add_exactly(sum, error, present ? x : V{});
    count += present ? V{} + 1 : V{};
  }
  void merge(const Sum& later) {
    add_exactly(sum, error, later.sum);
    error += later.error;
    count += later.count;
  }
  [[gnu::always_inline]] V result(double) const { return error == error ? sum + error : sum; }
};

template <class V>
struct Mean : Sum<V> {
  /// Long division, whose first digit has so few bits that the remainder is exact. The quotient is
  /// then rounded once, and a constant's mean is that constant.
  [[gnu::always_inline]] V result(double) const {
    const V share = 1 / this->count;
    const V rough = this->sum * share;
    const V split = rough * (0x1p27 + 1);
    const V digit = split - (split - rough);
    const V quotient = digit + (this->sum - digit * this->count + this->error) * share;
    return quotient == quotient ? quotient : rough;
  }
};

template <class V, int Sign>
struct Extreme {
  V best = V{} - Sign * std::numeric_limits<double>::infinity();
  V count{};

  template <class Mask = bool>
  void add(V x, Mask present = true) {
    merge({present ? x : best, present ? V{} + 1 : V{}});
  }
  void merge(const Extreme& later) {
    best = (Sign > 0 ? later.best > best : later.best < best) ? later.best : best;
    count += later.count;
  }
  [[gnu::always_inline]] V result(double) const { return simd::missing_unless(count > 0, best); }
};

template <class V>
using Max = Extreme<V, 1>;
template <class V>
using Min = Extreme<V, -1>;

/// `Spread`, without its branches.
template <class V>
struct Variance {
  V count{};
  V mean{};
  V m2{};

  template <class Mask = bool>
  void add(V x, Mask present = true) {
    merge({present ? V{} + 1 : V{}, present ? x : V{}});
  }
  void merge(const Variance& later) {
    const V total = count + later.count;
    const V share = later.count / (total > 0 ? total : V{} + 1);
    const V delta = later.mean - mean;
    m2 += later.m2 + (delta * share) * (delta * count);
    mean += delta * share;
    count = total;
  }
  [[gnu::always_inline]] V result(double ddof) const {
    return simd::missing_unless(count > std::max(ddof, 0.0), m2 / (count - ddof));
  }
};

template <bool Last>
struct End {
  double value = kNaN;
  double count = 0;

  void add(double x) { merge({x, 1}); }
  void prepend(double x) {
    if (count++ == 0 || !Last) value = x;
  }
  void merge(const End& later) {
    if (Last ? later.count > 0 : count == 0) value = later.value;
    count += later.count;
  }
  double result(double) const { return value; }
};

struct Skewness : Shape {
  double result(double) const { return skewness(); }
};

struct Kurtosis : Shape {
  /// For a constant, pandas' windows give -3 where its reductions give 0.
  double result(double) const { return count >= 4 && m2 == 0 ? -3 : kurtosis(); }
};

struct Covariance : JointSpread {
  double result(double ddof) const { return covariance(ddof); }
};

struct Correlation : JointSpread {
  double result(double) const { return correlation(); }
};

}  // namespace sunbear::statistics
