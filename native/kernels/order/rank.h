#pragma once

#include <optional>

#include "kernels/order/sort.h"

namespace sunbear {

struct Ranking {
  /// What equal cells get: the mean, least or greatest of their ranks; each its own, in order of
  /// appearance; or one more than the cells before them got.
  enum class Method { Average, Min, Max, First, Dense };

  Method method = Method::Average;
  /// Divides by the greatest rank that there could be.
  bool fraction = false;
  /// Missing cells get no rank. They must sort last.
  bool skip_missing = true;
};

/// Float64: each cell's rank, from 1, among those of its partition (Int32, none missing).
Array rank_cells(const SortKey& key, const std::optional<Array>& partitions, Ranking ranking,
                 const Context& context);

}  // namespace sunbear
