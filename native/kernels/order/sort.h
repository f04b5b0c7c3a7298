#pragma once

#include <span>

#include "core/array.h"
#include "core/context.h"

namespace sunbear {

struct SortKey {
  /// Text compares by its bytes.
  Array cells;
  bool descending = false;
  bool missing_first = false;
};

/// Int32: the row numbers that put `keys` in order, or the first `limit` of them. Stable.
/// There is at least one key, and all have the same length.
Array sort_rows(std::span<const SortKey> keys, const Context& context,
                int64_t limit = kMaxPosition);

struct Ordering {
  Array rows;
  /// A byte for each of `rows`: 1 if its keys equal those of the one before, and otherwise 0.
  Buffer ties;
};

Ordering sort_with_ties(std::span<const SortKey> keys, const Context& context);

}  // namespace sunbear
