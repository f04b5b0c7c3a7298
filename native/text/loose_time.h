#pragma once

#include "text/parse_time.h"

/// Times in any of the ways that people write them. A file's columns are held to the stricter
/// parsers of parse_time.h, since there it is a guess that text is a time at all.
namespace sunbear::text {

/// A date, a month, a quarter or a year, perhaps with a weekday, a clock and an offset:
/// `20240301T0930`, `2024Q1`, `March 2024`, `1st Mar 24 3pm`, `Fri, 01 Mar 2024 09:30:00 GMT`.
/// `order` is that of the figures, unless a year of four digits is first or the month has a name.
std::optional<WrittenTime> parse_loose_time(std::string_view text, DayOrder order);

/// With no order, it takes only a date that cannot be read as two.
std::optional<WrittenTime> parse_any_order(std::string_view text, std::optional<DayOrder> order);

}  // namespace sunbear::text
