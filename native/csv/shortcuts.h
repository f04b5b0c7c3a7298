#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "text/parse_time.h"

/// The commonest spellings, parsed eight bytes at a time. Each gives just what its reading would,
/// or else `kLeft`. Those for numbers have no branch, so that many cells are parsed at once.
namespace sunbear::csv::shortcut {

/// Leaves a value to its reading.
constexpr uint64_t kLeft = 0x8000000000000001;

constexpr uint64_t kEachByte = 0x0101010101010101;
constexpr uint64_t kZeros = '0' * kEachByte;

inline uint64_t load(const char* at) {
  uint64_t word;
  std::memcpy(&word, at, 8);
  return word;
}

/// Nonzero in the first byte that is not a digit's value, and zero in those before it.
inline uint64_t non_digits(uint64_t digits) {
  return (digits | (digits + 0x76 * kEachByte)) & 0x80 * kEachByte;
}

/// The first `count` bytes, from 1 to 8, moved to the end behind zeros.
inline uint64_t first_of(uint64_t digits, uint64_t count) { return digits << (-8 * count & 63); }

/// The first `count` bytes, from 1 to 8, and then zeros.
inline uint64_t only_first(uint64_t digits, uint64_t count) {
  return first_of(digits, count) >> (-8 * count & 63);
}

inline uint64_t value_of(uint64_t digits) {
  const uint64_t pairs = (10 * digits + (digits >> 8)) & 0x00ff00ff00ff00ff;
  const uint64_t fours = (100 * pairs + (pairs >> 16)) & 0x0000ffff0000ffff;
  return 10000 * (fours & 0xffff) + (fours >> 32);
}

/// A value's first 16 bytes after any minus, in which digits have become their values.
struct Figures {
  uint64_t negative;
  uint64_t first;
  uint64_t second;
  uint64_t count;

  Figures(uint64_t head, uint64_t rest, uint64_t size)
      : negative((head & 0xff) == '-' ? 1 : 0),
        first((negative ? head >> 8 | rest << 56 : head) ^ kZeros),
        second((negative ? rest >> 8 : rest) ^ kZeros),
        count(size - negative) {}

  /// Zero if a whole part of this size has from 1 to `most` digits, a power of two, and is not like
  /// `007`. Faults are bits and not booleans, which compilers would turn into branches.
  uint64_t faults(uint64_t whole, uint64_t most) const {
    return (whole - 1) & ((first & 0xff) == 0 ? ~uint64_t{0} : -most);
  }
};

/// Up to 8 digits.
inline uint64_t short_integer(Figures text) {
  const uint64_t digits = first_of(text.first, text.count);
  const uint64_t faults = text.faults(text.count, 8) | non_digits(digits);
  return faults == 0 ? (value_of(digits) ^ -text.negative) + text.negative : kLeft;
}

/// Up to 16.
inline uint64_t long_integer(Figures text) {
  const uint64_t start = first_of(text.first, text.count);
  const uint64_t end =
      text.first >> 8 >> ((8 * text.count - 8) & 63) | first_of(text.second, text.count);
  const uint64_t high = text.count > 8 ? start : 0;
  const uint64_t low = text.count > 8 ? end : start;
  const uint64_t faults = text.faults(text.count, 16) | non_digits(high) | non_digits(low);
  const uint64_t size = 100'000'000 * value_of(high) + value_of(low);
  return faults == 0 ? (size ^ -text.negative) + text.negative : kLeft;
}

/// Up to 7 digits, then perhaps a point and up to 8 more. That many hundred-millionths are exact in
/// a double, so one division rounds correctly.
template <char Point>
uint64_t decimal(Figures text) {
  const uint64_t others = non_digits(text.first) | uint64_t{1} << 63;
  const uint64_t leading = ((others & -others) >> 7) - 1;
  const uint64_t run = (leading & kEachByte) * kEachByte >> 56;
  const uint64_t whole = run < text.count ? run : text.count;
  const uint64_t decimals = text.count - whole - 1;

  const uint64_t from_point = text.first >> (8 * run & 63);
  const uint64_t after_point = from_point >> 8 | text.second << ((56 - 8 * run) & 63);
  const uint64_t kept = only_first(after_point, decimals);
  const uint64_t has_fraction = whole == text.count ? 0 : ~uint64_t{0};
  const uint64_t fraction = kept & has_fraction;
  const uint64_t fraction_faults = ((from_point & 0xff) ^ Point ^ '0') | (decimals - 1) >> 3;
  const uint64_t faults =
      text.faults(whole, 8) | (fraction_faults & has_fraction) | non_digits(fraction);

  const uint64_t units = 100'000'000 * value_of(first_of(text.first, whole)) + value_of(fraction);
  // AVX2 cannot convert 64-bit integers; but those below 2^52 are a double's last bits.
  const double exact = std::bit_cast<double>(units | std::bit_cast<uint64_t>(0x1p52)) - 0x1p52;
  return faults == 0 ? std::bit_cast<uint64_t>(exact / 1e8) | text.negative << 63 : kLeft;
}

/// `2024-03-01`, perhaps with a time such as `09:05:30` or `09:05:30.25`, in microseconds. Dates
/// repeat, so the last is remembered.
class IsoTime {
 public:
  uint64_t naive(std::string_view value) {
    const char* at = value.data();
    if (value.size() < 10 || !find_midnight(at)) return kLeft;
    if (value.size() == 10) return midnight_ * 1'000'000;
    const uint64_t clock = load(at + 11) ^ load("00:00:00");
    const uint64_t pairs = 10 * clock + (clock >> 8);
    const int hour = pairs & 0xff;
    const int minute = pairs >> 24 & 0xff;
    const int second = pairs >> 48 & 0xff;
    bool taken = ((non_digits(clock) | (clock & 0x0000ff0000ff0000)) == 0) & (hour < 24) &
                 (minute < 60) & (second < 60) & ((at[10] == ' ') | (at[10] == 'T'));
    uint64_t ticks = (midnight_ + 3600 * hour + 60 * minute + second) * 1'000'000;
    if (value.size() != 19) {
      const uint64_t decimals = value.size() - 20;
      const uint64_t digits = only_first(load(at + 20) ^ kZeros, decimals);
      taken &= (at[19] == '.') & (decimals - 1 < 6) & (non_digits(digits) == 0);
      ticks += value_of(digits << 16);
    }
    return taken ? ticks : kLeft;
  }

  /// A time in UTC, as JavaScript or pandas writes it.
  uint64_t zoned(std::string_view value) {
    const size_t suffix = value.ends_with('Z') ? 1 : value.ends_with("+00:00") ? 6 : 0;
    value.remove_suffix(suffix);
    return suffix > 0 && value.size() > 10 ? naive(value) : kLeft;
  }

 private:
  bool find_midnight(const char* at) {
    if ((load(at) == head_) & (load(at + 2) == tail_)) [[likely]]
      return true;
    const std::optional<text::WrittenTime> date = text::parse_iso_time({at, 10});
    if (!date) return false;
    head_ = load(at);
    tail_ = load(at + 2);
    midnight_ = date->seconds;
    return true;
  }

  uint64_t head_ = load("1970-01-");
  uint64_t tail_ = load("70-01-01");
  int64_t midnight_ = 0;
};

}  // namespace sunbear::csv::shortcut
