#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

namespace sunbear {

/// A cell, or part of a key, as an unsigned integer that compares as it does.
using Word = uint64_t;

/// The word of a number that is not NaN. Both zeros have the same one.
template <class T>
Word word_of(T value) {
  constexpr Word kSign = Word{1} << 63;
  if constexpr (std::is_floating_point_v<T>) {
    const int64_t bits = std::bit_cast<int64_t>(static_cast<double>(value) + 0.0);
    return bits ^ ((bits >> 63) | kSign);
  } else {
    return static_cast<Word>(value) ^ (std::is_signed_v<T> ? kSign : 0);
  }
}

/// The `i`th of `size` ascending places below `count`. They are spread evenly, but on no fixed
/// stride, which periodic data would defeat.
inline int64_t sample_place(int64_t i, int64_t size, int64_t count) {
  if (size == count) return i;
  const uint64_t jitter = (static_cast<uint64_t>(i + 1) * 0x9e3779b97f4a7c15) >> 32;
  return (i * count + static_cast<int64_t>(jitter * jitter % count)) / size;
}

}  // namespace sunbear
