#pragma once

#include <bit>
#include <cmath>

#include "kernels/aggregates/central_moments.h"
#include "kernels/aggregates/compensated.h"

/// What rolling and expanding windows compute. A state can `add` a row and `merge` a later state,
/// and never takes a row back: so a value that has left a window leaves no trace in its rounding.
/// One that cares for order can also `prepend`.
namespace sunbear::statistics {

struct Sum {
  Compensated total;
  double count = 0;

  void add(double x) {
    total.add(x);
    ++count;
  }
  void merge(const Sum& later) {
    total.add(later.total);
    count += later.count;
  }
  double result(double) const { return total.value(); }
};

struct Mean : Sum {
  /// Long division, whose first digit has so few bits that the remainder is exact. The quotient is
  /// then rounded once, and a constant's mean is that constant.
  double result(double) const {
    const double share = 1 / count;
    const double rough = total.sum * share;
    const double digit = std::bit_cast<double>(std::bit_cast<uint64_t>(rough) >> 27 << 27);
    const double quotient = digit + (total.sum - digit * count + total.error) * share;
    return quotient == quotient ? quotient : rough;
  }
};

template <int Sign>
struct Extreme {
  double best = -Sign * std::numeric_limits<double>::infinity();
  double count = 0;

  void add(double x) { merge({x, 1}); }
  void merge(const Extreme& later) {
    best = Sign > 0 ? std::max(best, later.best) : std::min(best, later.best);
    count += later.count;
  }
  double result(double) const { return count > 0 ? best : kNaN; }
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

struct Variance : Spread {
  double result(double ddof) const { return variance(ddof); }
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
