#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "core/buffer.h"

/// Arrow's bitmaps. Bit 0 is always the first cell's; the bits after the last may hold anything.
namespace sunbear::bits {

constexpr int64_t words(int64_t count) { return (count + 63) / 64; }

/// A word whose lowest `count` bits are set, for any count from 0 up.
constexpr uint64_t lowest(int64_t count) {
  return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

inline Buffer allocate(int64_t count) { return Buffer::of<uint64_t>(words(count)); }
inline Buffer filled(int64_t count, bool bit) {
  return Buffer::filled(8 * words(count), bit ? 0xff : 0);
}

inline bool get(const uint8_t* map, int64_t i) { return (map[i >> 3] >> (i & 7)) & 1; }
inline void set(uint8_t* map, int64_t i) { map[i >> 3] |= 1 << (i & 7); }
inline void clear(uint8_t* map, int64_t i) { map[i >> 3] &= ~(1 << (i & 7)); }

/// Bits `64 * index` onwards. A slice's bitmap is not aligned, so words are read this way.
inline uint64_t word(const uint8_t* map, int64_t index) {
  uint64_t value;
  std::memcpy(&value, map + 8 * index, 8);
  return value;
}

/// The bitmap whose words are `word_at(index)`.
template <class WordAt>
Buffer from_words(int64_t count, WordAt word_at) {
  Buffer map = allocate(count);
  uint64_t* out = map.as<uint64_t>();
  for (int64_t w = 0, end = words(count); w < end; ++w) out[w] = word_at(w);
  return map;
}

/// The bitmap whose bits are `test(i)`, called in order. For numbers, `simd::bitmap_of` is faster.
template <class Test>
Buffer from_test(int64_t count, Test test) {
  return from_words(count, [&](int64_t w) {
    uint64_t value = 0;
    for (int64_t bit = 0, end = std::min<int64_t>(64, count - 64 * w); bit < end; ++bit) {
      value |= uint64_t{test(64 * w + bit)} << bit;
    }
    return value;
  });
}

/// Calls `visit(i)`, in order, for each of the first `count` bits that equals `Bit`.
template <bool Bit, class Visit>
void for_each(const uint8_t* map, int64_t count, Visit visit) {
  for (int64_t w = 0, end = words(count); w < end; ++w) {
    uint64_t rest = (Bit ? word(map, w) : ~word(map, w)) & lowest(count - 64 * w);
    for (; rest != 0; rest &= rest - 1) visit(64 * w + std::countr_zero(rest));
  }
}

int64_t count_set(const uint8_t* map, int64_t count);

/// Shares `map` if `offset` is a whole number of bytes, and shifts a copy otherwise.
Buffer slice(const Buffer& map, int64_t offset, int64_t count);

/// Sets in `target`, from bit `offset` on, those of the first `count` bits of `map` that are set.
/// A null `map` has all set. `target` is aligned; threads may write neighbouring ranges at once.
void merge_into(uint64_t* target, int64_t offset, const uint8_t* map, int64_t count);

}  // namespace sunbear::bits
