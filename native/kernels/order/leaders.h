#pragma once

#include <span>

#include "core/column.h"
#include "core/context.h"

namespace sunbear {

/// Bool: true for the first `count` rows of each group in any order that starts with a key, and for
/// as few others as is cheap: those that tie with them on that key, or nearly.
/// `columns` are the keys that make the groups, and then that one.
Array mark_leaders(std::span<const Column> columns, bool descending, bool missing_first,
                   int64_t count, const Context& context);

}  // namespace sunbear
