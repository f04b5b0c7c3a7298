#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "text/parse_number.h"
#include "text/parse_time.h"

/// The pieces that times are written in. Each `take_` removes what it reads from the front of the
/// text.
namespace sunbear::text {

constexpr std::string_view kMonthNames[] = {"January",   "February", "March",    "April",
                                            "May",       "June",     "July",     "August",
                                            "September", "October",  "November", "December"};
constexpr std::string_view kDayNames[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                          "Friday", "Saturday", "Sunday"};

constexpr bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
constexpr char lower(char c) { return is_letter(c) ? c | 0x20 : c; }

inline bool take(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

/// How many characters two texts start with alike, in any case.
inline size_t shared_start(std::string_view a, std::string_view b) {
  size_t same = 0;
  while (same < a.size() && same < b.size() && lower(a[same]) == lower(b[same])) ++same;
  return same;
}

inline bool take_any_case(std::string_view& text, std::string_view prefix) {
  const bool found = shared_start(text, prefix) == prefix.size();
  if (found) text.remove_prefix(prefix.size());
  return found;
}

inline size_t leading_digits(std::string_view text) {
  size_t count = 0;
  while (count < text.size() && is_digit(text[count])) ++count;
  return count;
}

/// Exactly `count` digits, up to nine; or -1.
inline int take_digits(std::string_view& text, size_t count) {
  if (text.size() < count) return -1;
  int value = 0;
  for (size_t i = 0; i < count; ++i) {
    if (!is_digit(text[i])) return -1;
    value = 10 * value + (text[i] - '0');
  }
  text.remove_prefix(count);
  return value;
}

/// One digit or two, or -1.
inline int take_figure(std::string_view& text) {
  return take_digits(text, text.size() > 1 && is_digit(text[1]) ? 2 : 1);
}

/// The digits after the seconds' decimal point. Those past the ninth are dropped.
inline bool take_fraction(std::string_view& text, WrittenTime& time) {
  for (int scale = 100'000'000; !text.empty() && is_digit(text[0]); text.remove_prefix(1)) {
    if (scale == 0) continue;
    time.nanoseconds += (text[0] - '0') * scale;
    ++time.decimals;
    scale /= 10;
  }
  return time.decimals > 0;
}

/// The place, from 1, of one of `names` or of its first three letters, in any case; or -1.
inline int take_name(std::string_view& text, std::span<const std::string_view> names) {
  for (size_t k = 0; k < names.size(); ++k) {
    const size_t same = shared_start(text, names[k]);
    if (same >= 3) {
      text.remove_prefix(same == names[k].size() ? same : 3);
      return k + 1;
    }
  }
  return -1;
}

/// `Z`, `+01`, `+0100`, `+01:00` or `+00:09:21`, as seconds east of UTC.
inline std::optional<int32_t> take_offset(std::string_view& text) {
  if (take(text, "Z")) return 0;
  if (!text.starts_with('+') && !text.starts_with('-')) return {};
  const bool west = take_sign(text);
  const int hours = take_digits(text, 2);
  const int minutes = take(text, ":") || leading_digits(text) > 0 ? take_digits(text, 2) : 0;
  const int seconds = take(text, ":") ? take_digits(text, 2) : 0;
  if ((hours | minutes | seconds) < 0 || hours > 23 || minutes > 59 || seconds > 59) return {};
  return (west ? -1 : 1) * (3600 * hours + 60 * minutes + seconds);
}

/// A year of two digits, as POSIX reads it: from 1969 to 2068.
constexpr int full_year(int year) { return year + (year < 69 ? 2000 : 1900); }

}  // namespace sunbear::text
