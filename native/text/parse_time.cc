#include "text/parse_time.h"

#include "text/time_tokens.h"

namespace sunbear::text {
namespace {

std::optional<int32_t> parse_offset(std::string_view text) {
  const std::optional<int32_t> offset = take(text, "UTC") ? 0 : take_offset(text);
  return text.empty() ? offset : std::nullopt;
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
    const int month = take_name(text, kMonthNames);
    const std::string_view mark = take_mark(text, " -/");
    const int day = take_figure(text);
    if (mark == " ") take(text, ",");
    return take(text, mark) ? std::optional(Date{take_digits(text, 4), month, day}) : std::nullopt;
  }
  const int first = take_figure(text);
  const std::string_view mark = take_mark(text, "-/. ");
  const bool named = !text.empty() && !is_digit(text[0]);
  const int second = named ? take_name(text, kMonthNames) : take_figure(text);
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

}  // namespace sunbear::text
