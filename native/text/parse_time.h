#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "text/calendar.h"

namespace sunbear::text {

/// A date and time as it was written.
struct WrittenTime {
  /// On the wall clock, since 1970-01-01.
  int64_t seconds = 0;
  int32_t nanoseconds = 0;
  /// Digits after the seconds' decimal point, up to nine.
  int decimals = 0;
  /// Seconds east of UTC.
  std::optional<int32_t> offset;

  /// In units of `1 / per_second` seconds since the epoch, floored; in UTC if there is an offset.
  /// `per_second` is a power of ten up to 1e9. Nothing if that does not fit.
  std::optional<int64_t> ticks(int64_t per_second) const {
    const int64_t part = nanoseconds == 0 ? 0 : nanoseconds * per_second / 1'000'000'000;
    const __int128 all = __int128{seconds - offset.value_or(0)} * per_second + part;
    const auto narrow = static_cast<int64_t>(all);
    return all == narrow ? std::optional(narrow) : std::nullopt;
  }
};

/// `2024-03-01`, then perhaps `T` or a space and what `parse_clock` takes.
std::optional<WrittenTime> parse_iso_time(std::string_view text);

enum class DayOrder { YearFirst, DayFirst, MonthFirst };

/// A date with a year of four digits, then perhaps `T` or a space and what `parse_clock` takes.
/// `-`, `/` or `.` parts its figures. Unless the year is first, the month may be an English name,
/// which settles the order by itself: `1-Feb-2020`, `1 February 2020`, `Feb 1, 2020`.
std::optional<WrittenTime> parse_time(std::string_view text, DayOrder order);

/// A time on `date`, which must exist: `9:05`, `09:05:30` or `09:05:30.25`; then perhaps `AM` or
/// `PM`; then perhaps `Z`, `UTC`, `+01`, `+0100` or `+01:00`. Empty text is midnight.
std::optional<WrittenTime> parse_clock(Date date, std::string_view text);

}  // namespace sunbear::text
