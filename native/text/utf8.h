#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace sunbear::text {

/// How many of the first bytes are well-formed UTF-8, by table 3-7 of the Unicode standard.
inline size_t valid_utf8_prefix(std::string_view text) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  size_t at = 0;
  while (at < text.size()) {
    const uint8_t lead = bytes[at];
    if (lead < 0x80) {
      uint64_t word = 0x8000;
      if (at + 8 <= text.size()) std::memcpy(&word, bytes + at, 8);
      word &= 0x8080808080808080;
      at += word == 0 ? 8 : __builtin_ctzll(word) / 8;
      continue;
    }
    const size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (lead < 0xc2 || lead > 0xf4 || at + size > text.size()) break;
    // The second byte's range rules out overlong forms, surrogates and values above U+10FFFF.
    const uint8_t low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    const uint8_t high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    bool valid = bytes[at + 1] >= low && bytes[at + 1] <= high;
    for (size_t i = 2; i < size; ++i) valid &= (bytes[at + i] & 0xc0) == 0x80;
    if (!valid) break;
    at += size;
  }
  return at;
}

}  // namespace sunbear::text
