#include "text/parse_time.h"

#include <algorithm>

#include "text/parse_number.h"

namespace sunbear::text {
namespace {

bool take(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

/// Exactly `count` digits, or -1.
int take_digits(std::string_view& text, size_t count) {
  if (text.size() < count) return -1;
  int value = 0;
  for (size_t i = 0; i < count; ++i) {
    if (!is_digit(text[i])) return -1;
    value = 10 * value + (text[i] - '0');
  }
  text.remove_prefix(count);
  return value;
}

bool take_fraction(std::string_view& text, WrittenTime& time) {
  for (int scale = 100'000'000; !text.empty() && is_digit(text[0]); text.remove_prefix(1)) {
    if (scale == 0) continue;
    time.nanoseconds += (text[0] - '0') * scale;
    ++time.decimals;
    scale /= 10;
  }
  return time.decimals > 0;
}

std::optional<int32_t> parse_offset(std::string_view text) {
  if (text == "Z" || text == "UTC") return 0;
  if (!text.starts_with('+') && !text.starts_with('-')) return {};
  const bool west = take_sign(text);
  const int hours = take_digits(text, 2);
  const int minutes = take(text, ":") || !text.empty() ? take_digits(text, 2) : 0;
  const int seconds = take(text, ":") ? take_digits(text, 2) : 0;
  if ((hours | minutes | seconds) < 0 || hours > 23 || minutes > 59 || seconds > 59) return {};
  if (!text.empty()) return {};
  return (west ? -1 : 1) * (3600 * hours + 60 * minutes + seconds);
}

/// One digit or two, or -1.
int take_figure(std::string_view& text) {
  return take_digits(text, text.size() > 1 && is_digit(text[1]) ? 2 : 1);
}

/// A month's English name, or its first three letters, in any case; or -1.
int take_month_name(std::string_view& text) {
  constexpr std::string_view kMonths[] = {"january",   "february", "march",    "april",
                                          "may",       "june",     "july",     "august",
                                          "september", "october",  "november", "december"};
  for (int month = 0; month < 12; ++month) {
    const std::string_view name = kMonths[month];
    size_t same = 0;
    while (same < std::min(name.size(), text.size()) && (text[same] | 0x20) == name[same]) ++same;
    if (same == 3 || same == name.size()) {
      text.remove_prefix(same);
      return month + 1;
    }
  }
  return -1;
}

/// What `text` starts with, if that is one of `marks`; or else text that nothing starts with.
std::string_view take_mark(std::string_view& text, std::string_view marks) {
  const size_t which = text.empty() ? marks.npos : marks.find(text[0]);
  if (which == marks.npos) return "\xff";
  text.remove_prefix(1);
  return marks.substr(which, 1);
}

std::optional<Date> take_date(std::string_view& text, DayOrder order) {
  if (order == DayOrder::YearFirst) {
    const int year = take_digits(text, 4);
    const std::string_view mark = take_mark(text, "-/.");
    // `2024.1.2` is as likely a version.
    const auto take_part = [&] { return mark == "." ? take_digits(text, 2) : take_figure(text); };
    const int month = take_part();
    return take(text, mark) ? std::optional(Date{year, month, take_part()}) : std::nullopt;
  }
  if (!text.empty() && !is_digit(text[0])) {
    const int month = take_month_name(text);
    const std::string_view mark = take_mark(text, " -/");
    const int day = take_figure(text);
    if (mark == " ") take(text, ",");
    return take(text, mark) ? std::optional(Date{take_digits(text, 4), month, day}) : std::nullopt;
  }
  const int first = take_figure(text);
  const std::string_view mark = take_mark(text, "-/. ");
  const bool named = !text.empty() && !is_digit(text[0]);
  const int second = named ? take_month_name(text) : take_figure(text);
  if (!take(text, mark) || (mark == " " && !named)) return {};
  const int year = take_digits(text, 4);
  return named || order == DayOrder::DayFirst ? Date{year, second, first}
                                              : Date{year, first, second};
}

std::optional<WrittenTime> parse_after(Date date, std::string_view text) {
  if (date.year < 1) return {};
  if (!text.empty() && (text.size() == 1 || !(take(text, "T") || take(text, " ")))) return {};
  return parse_clock(date, text);
}

}  // namespace

std::optional<WrittenTime> parse_clock(Date date, std::string_view text) {
  if (!exists(date)) return {};
  WrittenTime time{.seconds = days_of(date) * kSecondsPerDay};
  if (text.empty()) return time;

  int hour = take_digits(text, text.size() > 1 && text[1] == ':' ? 1 : 2);
  const int minute = take(text, ":") ? take_digits(text, 2) : -1;
  int second = 0;
  if (take(text, ":")) {
    second = take_digits(text, 2);
    if (take(text, ".") && !take_fraction(text, time)) return {};
  }
  if ((hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 59) return {};

  if (!text.empty()) {
    take(text, " ");
    const bool afternoon = take(text, "PM") || take(text, "pm");
    if (afternoon || take(text, "AM") || take(text, "am")) {
      if (hour < 1 || hour > 12) return {};
      hour = hour % 12 + 12 * afternoon;
      take(text, " ");
    }
    if (!text.empty() && !(time.offset = parse_offset(text))) return {};
  }
  time.seconds += 3600 * hour + 60 * minute + second;
  return time;
}

std::optional<WrittenTime> parse_iso_time(std::string_view text) {
  const int year = take_digits(text, 4);
  const int month = take(text, "-") ? take_digits(text, 2) : -1;
  const int day = take(text, "-") ? take_digits(text, 2) : -1;
  return parse_after({year, month, day}, text);
}

std::optional<WrittenTime> parse_time(std::string_view text, DayOrder order) {
  const std::optional<Date> date = take_date(text, order);
  return date ? parse_after(*date, text) : std::nullopt;
}

std::optional<WrittenTime> parse_year_first(std::string_view text) {
  if (const auto time = parse_time(text, DayOrder::YearFirst)) return time;
  const int year = take_digits(text, 4);
  if (text.empty()) return parse_after({year, 1, 1}, text);
  if (take(text, "-")) {
    const int month = take_figure(text);
    return text.empty() ? parse_after({year, month, 1}, text) : std::nullopt;
  }
  const int month = take_digits(text, 2);
  const int day = take_digits(text, 2);
  return parse_after({year, month, day}, text);
}

std::optional<WrittenTime> parse_any_order(std::string_view text, std::optional<DayOrder> order) {
  if (const auto time = parse_year_first(text)) return time;
  if (order) return parse_time(text, *order);
  const auto by_day = parse_time(text, DayOrder::DayFirst);
  const auto by_month = parse_time(text, DayOrder::MonthFirst);
  if (by_day && by_month && by_day->seconds != by_month->seconds) return {};
  return by_day ? by_day : by_month;
}

}  // namespace sunbear::text
