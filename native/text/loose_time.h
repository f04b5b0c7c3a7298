#pragma once

#include <cstring>

#include "text/parse_time.h"

/// Times in any of the ways that people write them. A file's columns are held to the stricter
/// parsers of parse_time.h, since there it is a guess that text is a time at all.
namespace sunbear::text {

/// `2024-03-01` or `2024-03-01 09:05:30`, perhaps with a `T`, and nothing else; eight bytes at a
/// time.
inline std::optional<WrittenTime> parse_plain_time(std::string_view text) {
  if (text.size() != 10 && text.size() != 19) return {};
  uint64_t faults = 0;
  // Each byte becomes the number of two digits that starts there. `marks` are the other bytes.
  const auto pairs = [&](size_t at, const char* zeros, uint64_t marks) {
    uint64_t word, pattern;
    std::memcpy(&word, text.data() + at, 8);
    std::memcpy(&pattern, zeros, 8);
    word ^= pattern;
    faults |= ((word | (word + 0x7676767676767676)) & 0x8080808080808080) | (word & marks);
    return 10 * word + (word >> 8);
  };
  const auto byte = [](uint64_t word, int at) { return static_cast<int>(word >> 8 * at & 0xff); };
  const uint64_t head = pairs(0, "0000-00-", 0xff0000ff00000000);
  const uint64_t tail = pairs(2, "00-00-00", 0x0000ff0000ff0000);
  const Date date{100 * byte(head, 0) + byte(head, 2), byte(tail, 3), byte(tail, 6)};
  int seconds = 0;
  if (text.size() == 19) {
    const uint64_t clock = pairs(11, "00:00:00", 0x0000ff0000ff0000);
    faults |= (byte(clock, 0) > 23) | (byte(clock, 3) > 59) | (byte(clock, 6) > 59) |
              ((text[10] != ' ') & (text[10] != 'T'));
    seconds = 3600 * byte(clock, 0) + 60 * byte(clock, 3) + byte(clock, 6);
  }
  if (faults != 0 || date.year == 0 || !exists(date)) return {};
  return WrittenTime{.seconds = days_of(date) * kSecondsPerDay + seconds};
}

/// A date, a month, a quarter or a year, perhaps with a weekday, a clock and an offset:
/// `20240301T0930`, `2024Q1`, `March 2024`, `1st Mar 24 3pm`, `Fri, 01 Mar 2024 09:30:00 GMT`.
/// `order` is that of the figures, unless a year of four digits is first or the month has a name.
std::optional<WrittenTime> parse_loose_time(std::string_view text, DayOrder order);

/// With no order, it takes only a date that cannot be read as two.
std::optional<WrittenTime> parse_any_order(std::string_view text, std::optional<DayOrder> order);

}  // namespace sunbear::text
