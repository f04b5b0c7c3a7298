#pragma once

#include <optional>

#include "core/column.h"
#include "core/context.h"

namespace sunbear {

struct OrderedSide {
  /// Int64, UInt64 or Float64, in ascending order with none missing.
  Column keys;
  /// Int32 from 0. On the left, missing for a group that the right lacks.
  std::optional<Column> groups;
};

/// Int32: for each left row, the last right row of its group whose key is at most its own; or,
/// `forward`, the first whose key is at least its own. Without `exact`, equal keys do not count.
/// Missing where there is none.
Array match_asof(const OrderedSide& left, const OrderedSide& right, bool forward, bool exact,
                 const Context& context);

}  // namespace sunbear
