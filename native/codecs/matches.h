#pragma once

// What snappy and LZ4 share: both spell bytes as literals, and matches with what came before.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

namespace sunbear::codecs {

using In = std::span<const uint8_t>;
using Out = std::span<uint8_t>;

/// Throws the Parser error for data that `codec` cannot decode.
[[noreturn]] void corrupt(const char* codec);

template <class T>
T load(const uint8_t* from) {
  T value;
  std::memcpy(&value, from, sizeof(T));
  return value;
}

template <class T>
uint8_t* store(uint8_t* to, T value) {
  std::memcpy(to, &value, sizeof(T));
  return to + sizeof(T);
}

/// Loads all the bytes before it stores any, so the two places may overlap.
template <size_t kBytes>
void move_bytes(uint8_t* to, const uint8_t* from) {
  using Vector = uint8_t __attribute__((vector_size(16)));
  Vector parts[kBytes / 16];
  for (size_t i = 0; i < kBytes / 16; ++i) parts[i] = load<Vector>(from + 16 * i);
  for (size_t i = 0; i < kBytes / 16; ++i) store(to + 16 * i, parts[i]);
}

/// Appends `length` bytes from `offset` back, repeating them if the match overlaps itself.
/// May overwrite anything below `limit`.
inline uint8_t* copy_match(uint8_t* to, size_t offset, size_t length, const uint8_t* limit) {
  uint8_t* const end = to + length;
  const uint8_t* from = to - offset;
  const size_t room = limit - to;
  const uint8_t* const wide_end = to + std::min(length, room < 16 ? 0 : room - 16);
  // Each step doubles a short pattern, until whole vectors of it can be copied.
  for (; to - from < 16 && to < wide_end; to += to - from) move_bytes<16>(to, from);
  for (; to < wide_end; to += 16, from += 16) move_bytes<16>(to, from);
  while (to < end) *to++ = *from++;
  return end;
}

/// Copies a literal that `find_matches` found before a match. May write 16 bytes too many.
inline uint8_t* copy_literal(uint8_t* to, const uint8_t* from, size_t length) {
  if (length <= 16) {
    move_bytes<16>(to, from);
  } else {
    std::memcpy(to, from, length);
  }
  return to + length;
}

/// The length of the common start of `a` and `b`, where `b` ends at `limit`.
inline size_t common_length(const uint8_t* a, const uint8_t* b, const uint8_t* limit) {
  size_t length = 0;
  for (; limit - (b + length) >= 8; length += 8) {
    const uint64_t difference = load<uint64_t>(a + length) ^ load<uint64_t>(b + length);
    if (difference) return length + std::countr_zero(difference) / 8;
  }
  while (b + length < limit && a[length] == b[length]) ++length;
  return length;
}

/// Parses greedily, calling `emit(literal, literal_length, offset, match_length)` for each match,
/// and returns the bytes after the last. Offsets are below 65,536 and matches have at least 4
/// bytes. None starts in the last 16 bytes or reaches the last 5, as LZ4 demands.
template <class Emit>
In find_matches(In in, Emit emit) {
  if (in.size() <= 17) return in;
  constexpr int kHashBits = 13;
  constexpr size_t kMostMisses = 64 << 5;
  // Only the low 16 bits of a position are kept: a stale one is just a candidate that fails.
  uint16_t seen[1 << kHashBits] = {};
  const auto slot = [&seen](uint64_t word) -> uint16_t& {
    return seen[((word << 24) * 0x9e3779b185ebca87) >> (64 - kHashBits)];
  };
  const uint8_t* const data = in.data();
  const size_t last_start = in.size() - 16;
  size_t pending = 0;
  for (size_t at = 1, misses = 0; at < last_start;) {
    const auto word = load<uint64_t>(data + at);
    uint16_t& candidate = slot(word);
    const size_t offset = static_cast<uint16_t>(at - candidate);
    candidate = static_cast<uint16_t>(at);
    if (load<uint32_t>(data + at - offset) != static_cast<uint32_t>(word) || offset == 0) {
      // Strides lengthen while nothing matches, so noise passes at nearly the speed of a copy.
      at += 1 + (misses >> 5);
      misses = std::min(misses + 1 + (misses >> 5), kMostMisses);
      continue;
    }
    const size_t length =
        4 + common_length(data + at - offset + 4, data + at + 4, data + in.size() - 5);
    emit(data + pending, at - pending, offset, length);
    pending = at += length;
    misses = 0;
    if (at < last_start) slot(load<uint64_t>(data + at - 2)) = static_cast<uint16_t>(at - 2);
  }
  return in.subspan(pending);
}

}  // namespace sunbear::codecs
