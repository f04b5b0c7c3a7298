#pragma once

#include <span>

#include "core/column.h"

/// Moving rows. Where there is a `width`, a row is that many consecutive cells.
namespace sunbear {

/// The cells at `positions`, which the caller knows to be in range.
Array take(const Array& values, std::span<const Position> positions);

/// The rows at `positions` (Int32 or Int64); missing where the position is.
/// A position out of range is an Index error.
Array gather(const Array& values, const Array& positions, int64_t width = 1);

/// A copy of `positions` as Int32 below `rows`, with a harmless 0 where one is missing.
Array checked_positions(const Array& positions, int64_t rows);

/// Each cell `times` times over.
Array repeat_each(const Array& values, int64_t times);

/// Encoded text made plain; anything else as it is.
Array decoded(const Array& values);

/// The codes of encoded text, as Int32.
Array codes_of(const Array& encoded);

/// An Int32 array with nothing missing, as positions.
inline std::span<const Position> positions_in(const Array& array) {
  return {array.data<Position>(), static_cast<size_t>(array.length)};
}

/// The Int32 array whose cells are `position(i)`.
template <class At>
Array positions_of(int64_t count, At position) {
  Array array = Array::of<Position>(count);
  Position* out = array.data<Position>();
  for (int64_t i = 0; i < count; ++i) out[i] = static_cast<Position>(position(i));
  return array;
}

/// Throws a Memory error if `count` things cannot be numbered by a Position.
void check_addressable(int64_t count);

}  // namespace sunbear
