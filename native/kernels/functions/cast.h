#pragma once

#include "core/array.h"

namespace sunbear {

/// Converts among numbers and booleans. A float loses its fraction on the way to an integer.
/// A value that the integer type cannot hold is a Value error: nothing wraps.
Array cast(const Array& array, Type type);

}  // namespace sunbear
