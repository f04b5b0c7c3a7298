#pragma once

#include <array>
#include <string_view>

#include "core/error.h"

/// A decimal cell is 16 bytes of Text: its digits as one integer, big-endian, with the sign bit
/// flipped. The bytes sort as the values do, so only sums and conversions need kernels of their
/// own.
namespace sunbear::decimal {

using Digits = __int128;
using Bytes = std::array<char, 16>;

constexpr int kMostDigits = 38;

constexpr Digits power_of_ten(int exponent) {
  Digits power = 1;
  while (exponent-- > 0) power *= 10;
  return power;
}

inline Bytes encode(Digits digits) {
  Bytes bytes;
  for (int i = 0; i < 16; ++i) bytes[i] = static_cast<char>(digits >> 8 * (15 - i));
  bytes[0] ^= '\x80';
  return bytes;
}

inline Digits decode(std::string_view cell) {
  expect(cell.size() == 16, "a decimal");
  unsigned __int128 bits = 0;
  for (const char byte : cell) bits = bits << 8 | static_cast<uint8_t>(byte);
  return static_cast<Digits>(bits ^ static_cast<unsigned __int128>(1) << 127);
}

}  // namespace sunbear::decimal
