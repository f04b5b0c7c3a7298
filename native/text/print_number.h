#pragma once

#include <bit>
#include <charconv>
#include <cmath>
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
  const uint64_t myriads = value * 109951163 >> 40;
  const uint64_t fours = myriads | (value - 10000 * myriads) << 32;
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

/// Eight digits, less the zeros before the last.
inline char* print_trimmed(char* out, uint64_t digits) {
  return print_digits(out, digits, 8 - std::countr_zero(digits | uint64_t{1} << 56) / 8);
}

inline char* print_unsigned(char* out, uint64_t value) {
  if (value >= 100'000'000) return std::to_chars(out, out + 20, value).ptr;
  return print_trimmed(out, eight_digits(value));
}

/// The digits of a double from 1e-4 up to 1e8 that has at most seven decimals, as most data does.
/// No two decimals of 15 digits are the same double, so these are its shortest, but for their last
/// zeros.
struct FewDecimals {
  /// The `whole` of any other double.
  static constexpr uint64_t kOther = ~uint64_t{0};

  uint64_t whole;
  uint64_t decimals;

  /// It has no branch, so that a loop of these is vectorised.
  static FewDecimals of(double value) {
    // Adding 2^52 rounds to an integer, and leaves it in the last bits.
    const auto nearest = [](double x) { return x + 0x1p52 - 0x1p52; };
    const auto digits = [](double x) {
      return eight_digits(std::bit_cast<uint64_t>(x + 0x1p52) & 0x7ffffff);
    };
    const double size = std::abs(value);
    const double scaled = nearest(size * 1e7);
    const double whole = nearest(size) - (nearest(size) > size ? 1.0 : 0.0);
    const double least = size == 0 ? 0 : 1e-4;
    const uint64_t other = (size < 1e8 ? 0 : kOther) | (size >= least ? 0 : kOther) |
                           (scaled / 1e7 == size ? 0 : kOther);
    return {digits(whole) | other, digits(scaled - 1e7 * whole)};
  }

  char* print(char* out, bool negative) const {
    *out = '-';
    out = print_trimmed(out + negative, whole);
    const uint64_t characters = (decimals | kZeroDigits) ^ '0' ^ '.';
    std::memcpy(out, &characters, 8);
    return out + 8 - std::countl_zero(decimals | 0x100) / 8;
  }
};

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
