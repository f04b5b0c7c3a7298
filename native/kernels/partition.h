#pragma once

#include <span>

#include "core/array.h"
#include "core/context.h"

namespace sunbear {

struct Partitions {
  /// Int32: the row numbers, partition by partition, and ascending within each.
  Array rows;
  /// Int32: where each partition starts in `rows`, and then their count.
  Array starts;
};

/// Sorts rows by `ids[row] >> shift`, which is below `count`.
Partitions partition_rows(std::span<const Position> ids, int shift, int64_t count,
                          const Context& context);

}  // namespace sunbear
