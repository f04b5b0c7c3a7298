#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/array.h"
#include "core/context.h"

namespace sunbear::learn {

/// A basket's items, which are numbered from the most frequent and listed in that order.
struct Basket {
  std::span<const Position> items;
  /// How many baskets are the same.
  int64_t count;
};

struct Mining {
  /// The items are numbered below this.
  int64_t items;
  /// The baskets that a set must be in.
  int64_t least;
  /// The most items in a set.
  int64_t longest;
  /// The most sets in all.
  int64_t limit;
};

/// The frequent sets, by FP-Growth: for each, its baskets, its size and its items. Nothing if there
/// are too many.
std::optional<std::vector<int64_t>> frequent_itemsets(std::vector<Basket> baskets,
                                                      const Mining& mining, const Context& context);

}  // namespace sunbear::learn
