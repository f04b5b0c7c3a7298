#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "text/parse_number.h"
#include "text/parse_time.h"

/// The commonest spellings, parsed eight bytes at a time with no branch on their length. Each gives
/// just what its reading would, or returns false to leave the value to it. They read past a value.
namespace sunbear::csv::shortcut {

constexpr uint64_t kEachByte = 0x0101010101010101;

inline uint64_t load(const char* at) {
  uint64_t word;
  std::memcpy(&word, at, 8);
  return word;
}

/// Eight characters, in which digits have become their values.
inline uint64_t digits_at(const char* at) { return load(at) ^ '0' * kEachByte; }

/// Nonzero in the first byte that is not a digit, and zero in those before it.
inline uint64_t non_digits(uint64_t digits) {
  return (digits | (digits + 0x76 * kEachByte)) & 0x80 * kEachByte;
}

/// The first `count` bytes, from 1 to 8, moved to the end behind zeros.
inline uint64_t first_of(uint64_t digits, size_t count) { return digits << (-8 * count & 63); }

inline uint64_t value_of(uint64_t digits) {
  const uint64_t pairs = (digits * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ff;
  const uint64_t fours = (pairs * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffff;
  return fours * (1 + (uint64_t{10000} << 32)) >> 32;
}

inline constexpr uint64_t kTens[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};

/// From 1 to 16 digits.
inline bool parse_run(const char* at, size_t count, uint64_t& value) {
  if (count - 1 < 8) [[likely]] {
    const uint64_t digits = first_of(digits_at(at), count);
    value = value_of(digits);
    return non_digits(digits) == 0;
  }
  if (count - 1 >= 16) return false;
  const uint64_t high = digits_at(at);
  const uint64_t low = first_of(digits_at(at + 8), count - 8);
  value = value_of(high) * kTens[count - 8] + value_of(low);
  return (non_digits(high) | non_digits(low)) == 0;
}

struct None {
  bool operator()(std::string_view, uint64_t&) const { return false; }
};

struct Integer {
  bool operator()(std::string_view value, uint64_t& cell) const {
    const uint64_t negative = *value.data() == '-';
    const char* at = value.data() + negative;
    const size_t count = value.size() - negative;
    uint64_t size = 0;
    const bool taken = parse_run(at, count, size);
    cell = (size ^ -negative) + negative;
    return taken & ((*at != '0') | (count == 1));
  }
};

/// Up to seven digits, then perhaps a point and decimals; 15 digits in all, which a double holds.
struct Decimal {
  bool operator()(std::string_view value, uint64_t& cell) const {
    const uint64_t negative = *value.data() == '-';
    const char* at = value.data() + negative;
    const size_t count = value.size() - negative;
    const uint64_t digits = digits_at(at);
    const size_t whole = std::countr_zero(non_digits(digits) | uint64_t{1} << 63) / 8;
    if ((count > 16) | (whole == 0) | (whole > count) | ((*at == '0') & (whole > 1))) return false;
    auto number = static_cast<double>(static_cast<int64_t>(value_of(first_of(digits, whole))));
    if (whole < count) {
      const size_t decimals = count - whole - 1;
      uint64_t fraction;
      if (at[whole] != '.' || !parse_run(at + whole + 1, decimals, fraction)) return false;
      const double scale = text::kPowersOfTen[decimals];
      number = (number * scale + static_cast<double>(static_cast<int64_t>(fraction))) / scale;
    }
    cell = std::bit_cast<uint64_t>(number) | negative << 63;
    return true;
  }
};

/// `2024-03-01` or `2024-03-01 09:05:30`, in microseconds. Dates repeat, so the last is remembered.
class IsoTime {
 public:
  bool operator()(std::string_view value, uint64_t& cell) {
    if (value.size() != 10 && value.size() != 19) return false;
    const char* at = value.data();
    if ((load(at) != head_) | (load(at + 2) != tail_)) [[unlikely]] {
      const std::optional<text::WrittenTime> date = text::parse_iso_time({at, 10});
      if (!date) return false;
      head_ = load(at);
      tail_ = load(at + 2);
      midnight_ = date->seconds;
    }
    if (value.size() == 10) {
      cell = midnight_ * 1'000'000;
      return true;
    }
    const uint64_t clock = load(at + 11) ^ load("00:00:00");
    const uint64_t pairs = 10 * clock + (clock >> 8);
    const int hour = pairs & 0xff;
    const int minute = pairs >> 24 & 0xff;
    const int second = pairs >> 48 & 0xff;
    cell = (midnight_ + 3600 * hour + 60 * minute + second) * 1'000'000;
    return ((non_digits(clock) | (clock & 0x0000ff0000ff0000)) == 0) & (hour < 24) & (minute < 60) &
           (second < 60) & ((at[10] == ' ') | (at[10] == 'T'));
  }

 private:
  uint64_t head_ = load("1970-01-");
  uint64_t tail_ = load("70-01-01");
  int64_t midnight_ = 0;
};

}  // namespace sunbear::csv::shortcut
