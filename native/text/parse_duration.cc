#include "text/parse_duration.h"

#include <algorithm>

#include "text/time_tokens.h"

namespace sunbear::text {
namespace {

using Nanoseconds = __int128;

constexpr int64_t kSecond = 1'000'000'000;

constexpr struct {
  int64_t length;
  std::string_view names[6];
} kUnits[] = {
    {kSecondsPerDay * kSecond, {"days", "d", "day"}},
    {3600 * kSecond, {"h", "hr", "hour", "hours"}},
    {60 * kSecond, {"m", "min", "minute", "minutes"}},
    {kSecond, {"s", "sec", "second", "seconds"}},
    {1'000'000, {"ms", "milli", "millis", "millisecond", "milliseconds"}},
    {1'000, {"us", "µs", "micro", "micros", "microsecond", "microseconds"}},
    {1, {"ns", "nano", "nanos", "nanosecond", "nanoseconds"}},
    {7 * kSecondsPerDay * kSecond, {"w", "week", "weeks"}},
};

void skip(std::string_view& text, std::string_view marks) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(marks)));
}

/// `digits / scale`.
struct Count {
  Nanoseconds digits = 0, scale = 1;
  Nanoseconds of(int64_t unit) const {
    return digits / scale * unit + digits % scale * unit / scale;
  }
};

std::optional<Count> take_count(std::string_view& text) {
  Count count;
  const size_t whole = leading_digits(text);
  if (whole > 19) return {};
  for (const char c : text.substr(0, whole)) count.digits = 10 * count.digits + (c - '0');
  text.remove_prefix(whole);
  const size_t decimals = take(text, ".") ? leading_digits(text) : 0;
  for (const char c : text.substr(0, std::min<size_t>(decimals, 18)))
    count = {10 * count.digits + (c - '0'), 10 * count.scale};
  text.remove_prefix(decimals);
  return whole + decimals > 0 ? std::optional(count) : std::nullopt;
}

/// The length of the unit that is named next, or 0.
int64_t take_unit(std::string_view& text, bool iso) {
  size_t size = 0;
  while (size < text.size() && (is_letter(text[size]) || (text[size] & 0x80))) ++size;
  const std::string_view word = text.substr(0, iso ? std::min<size_t>(size, 1) : size);
  text.remove_prefix(word.size());
  // Elsewhere it is a month, which has no length.
  if (word.empty() || (word == "M" && !iso)) return 0;
  for (const auto& [length, names] : kUnits) {
    for (const std::string_view name : names) {
      if (name.size() == word.size() && shared_start(name, word) == name.size()) return length;
    }
  }
  return 0;
}

/// What follows the hours in `1:02:03.5`.
std::optional<Nanoseconds> parse_clock_after(Count hours, std::string_view text) {
  const int minutes = take_digits(text, 2);
  if (minutes < 0 || hours.scale > 1 || !take(text, ":") || leading_digits(text) != 2) return {};
  const std::optional<Count> seconds = take_count(text);
  if (!text.empty()) return {};
  return hours.of(3600 * kSecond) + 60 * kSecond * minutes + seconds->of(kSecond);
}

}  // namespace

std::optional<Nanoseconds> parse_duration(std::string_view text) {
  if (const auto integer = parse_int64(text)) return *integer;
  const bool negative = take_sign(text);
  skip(text, " ");
  const bool iso = take(text, "P");
  Nanoseconds total = 0;
  bool in_clock = false;
  for (bool first = true; first || !text.empty(); first = false) {
    if (iso && !in_clock) in_clock = take(text, "T");
    // In `P-1DT23H`, as pandas writes it, only the days go back.
    const int sign = iso && first && !in_clock && take(text, "-") ? -1 : 1;
    const bool plus = !first && take(text, "+");
    const std::optional<Count> count = take_count(text);
    if (!count) return {};
    if (!iso && take(text, ":")) {
      const auto clock = parse_clock_after(*count, text);
      if (!clock) return {};
      // pandas prints a negative duration as whole days back and then a clock forward.
      return !negative ? total + *clock : first ? -*clock : *clock - total;
    }
    skip(text, " ");
    const int64_t unit = take_unit(text, iso);
    if (unit == 0 || plus || (iso && in_clock != (unit < kSecondsPerDay * kSecond))) return {};
    if (__builtin_add_overflow(total, sign * count->of(unit), &total) || total > Nanoseconds{1}
                                                                                     << 120)
      return {};
    skip(text, " ,");
  }
  return negative ? -total : total;
}

}  // namespace sunbear::text
