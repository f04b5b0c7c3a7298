#pragma once

#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>

/// Numbers as Python prints them. A printer writes at `out`, may overwrite `kNumberRoom` bytes
/// there, and returns the end of its text.
namespace sunbear::text {

constexpr size_t kNumberRoom = 32;

inline char* print(char* out, std::string_view text) {
  std::memcpy(out, text.data(), text.size());
  return out + text.size();
}

constexpr uint64_t kZeroDigits = 0x3030303030303030;

/// The eight digits of a value below 1e8, one to a byte, the first lowest. All are divided at once.
constexpr uint64_t eight_digits(uint64_t value) {
  const uint64_t fours = value / 10000 | (value % 10000) << 32;
  const uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007f;
  const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
  const uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000f;
  return tens | (twos - 10 * tens) << 8;
}

/// The last `count` of eight digits.
inline char* print_digits(char* out, uint64_t digits, int count) {
  const uint64_t characters = (digits | kZeroDigits) >> (64 - 8 * count);
  std::memcpy(out, &characters, 8);
  return out + count;
}

inline char* print_unsigned(char* out, uint64_t value) {
  if (value >= 100'000'000) return std::to_chars(out, out + 20, value).ptr;
  const uint64_t digits = eight_digits(value);
  return print_digits(out, digits, 8 - std::countr_zero(digits | uint64_t{1} << 56) / 8);
}

/// The shortest text that reads back as `value`, laid out as `repr` does: `1.0`, `1e-05`, `inf`.
char* print_float(char* out, double value);
char* print_float(char* out, float value);

/// Any number, or a `bool` as `True` or `False`.
template <class T>
char* print_number(char* out, T value) {
  if constexpr (std::is_same_v<T, bool>) {
    return print(out, value ? "True" : "False");
  } else if constexpr (std::is_floating_point_v<T>) {
    return print_float(out, value);
  } else if constexpr (std::is_signed_v<T>) {
    *out = '-';
    const auto bits = static_cast<uint64_t>(int64_t{value});
    return print_unsigned(out + (value < 0), value < 0 ? 0 - bits : bits);
  } else {
    return print_unsigned(out, value);
  }
}

}  // namespace sunbear::text
