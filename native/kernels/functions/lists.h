#pragma once

#include "core/array.h"

/// The items of `object` cells. An empty list has one that is missing, and a cell that is not a
/// list is its own only item.
namespace sunbear {

/// All the cells' items, in order, as `object` cells.
Array unnest(const Array& cells);

}  // namespace sunbear
