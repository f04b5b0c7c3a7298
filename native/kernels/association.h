#pragma once

#include <span>
#include <vector>

#include "core/array.h"
#include "core/context.h"
#include "kernels/aggregates/central_moments.h"

/// How two columns of floats vary together, on the rows where neither is NaN.
namespace sunbear {

/// `x` and `y` are of one length. It has the same bits at every SIMD level.
JointSpread joint_spread(std::span<const double> x, std::span<const double> y);

/// A column sorted once, so that each pair that it is in costs no sort of its own.
struct RankedColumn {
  /// The rows that are not missing, by value.
  std::vector<Position> order;
  /// For each row, how many different values are lower; -1 if it is missing.
  std::vector<Position> dense;
  int64_t distinct = 0;

  RankedColumn() = default;
  RankedColumn(const Array& column, const Context& context);
};

struct Association {
  double value;
  /// The rows that it rests on.
  double count;
};

/// Spearman's rho. Ties share the mean of their ranks.
Association spearman(const RankedColumn& x, const RankedColumn& y);

/// Kendall's tau-b, in O(n log n).
Association kendall(const RankedColumn& x, const RankedColumn& y);

}  // namespace sunbear
