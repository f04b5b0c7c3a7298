#pragma once

#include "core/array.h"

namespace sunbear {

/// The wide type through which a narrow number converts, so that few pairs need a kernel.
constexpr Type widest_like(Type type) {
  return is_float(type) ? Type::Float64 : type == Type::UInt64 ? type : Type::Int64;
}

/// Converts among numbers and booleans. A float loses its fraction on the way to an integer.
/// A value that the integer type cannot hold is a Value error: nothing wraps.
Array cast(const Array& array, Type type);

}  // namespace sunbear
