#pragma once

#include "kernels/order/sort.h"

namespace sunbear {

/// Bool: true for the first `count` rows of each group in the order of `keys`, and for as few
/// others as is cheap: those that tie with them on the first word of their keys.
/// `groups` are the keys that make the groups, and are as long as `keys`.
Array mark_leaders(std::span<const Array> groups, std::span<const SortKey> keys, int64_t count,
                   const Context& context);

}  // namespace sunbear
