#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

/// Walking UTF-8 by code point. Malformed bytes give some answer, and never a read out of bounds.
namespace sunbear::text {

constexpr uint64_t kHighBits = 0x8080808080808080;

inline bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

inline uint64_t word_at(const char* bytes) {
  uint64_t word;
  std::memcpy(&word, bytes, 8);
  return word;
}

/// The code point at `at`, which is within the text and is moved past it.
inline char32_t next_code_point(std::string_view text, size_t& at) {
  const uint8_t lead = text[at++];
  if (lead < 0x80) return lead;
  const int more = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
  char32_t point = lead & (0x3f >> more);
  for (const size_t end = std::min(at + more, text.size()); at < end; ++at)
    point = point << 6 | (text[at] & 0x3f);
  return point;
}

/// The code point that ends at `at`, which is above 0 and is moved to its start.
inline char32_t previous_code_point(std::string_view text, size_t& at) {
  do --at;
  while (at > 0 && is_continuation(text[at]));
  size_t start = at;
  return next_code_point(text, start);
}

inline int64_t count_code_points(std::string_view text) {
  size_t at = 0;
  int64_t count = text.size();
  for (; at + 8 <= text.size(); at += 8) {
    const uint64_t word = word_at(text.data() + at);
    count -= ((word & ~(word << 1) & kHighBits) >> 7) * 0x0101010101010101 >> 56;
  }
  for (; at < text.size(); ++at) count -= is_continuation(text[at]);
  return count;
}

/// The byte at which code point `index` starts. As in a Python slice, a negative index counts from
/// the end, and one out of range stops at the nearer end.
inline size_t offset_of(std::string_view text, int64_t index) {
  if (index < 0) {
    size_t at = text.size();
    for (; index < 0 && at > 0; ++index) previous_code_point(text, at);
    return at;
  }
  if (index >= std::ssize(text)) return text.size();
  size_t at = 0;
  while (index > 0 && at < text.size()) {
    const bool plain = at + 8 <= text.size() && (word_at(text.data() + at) & kHighBits) == 0;
    const int64_t run = plain ? std::min<int64_t>(index, 8) : 1;
    if (plain)
      at += run;
    else
      next_code_point(text, at);
    index -= run;
  }
  return at;
}

}  // namespace sunbear::text
