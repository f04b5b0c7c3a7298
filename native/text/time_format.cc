#include "text/time_format.h"

#include <algorithm>
#include <charconv>

#include "text/print_time.h"
#include "text/time_tokens.h"

namespace sunbear::text {
namespace {

/// Monday is 0.
int weekday_of(int64_t days) { return floor_modulo(days + 3, 7); }

char* put(char* out, std::string_view text) { return std::ranges::copy(text, out).out; }

/// `pad` is `0`, `_` for spaces, or `-` for nothing.
char* put_number(char* out, int64_t value, int width, char pad) {
  if (width == 2 && pad == '0' && value >= 0 && value < 100) {
    *out++ = '0' + value / 10;
    *out++ = '0' + value % 10;
    return out;
  }
  char digits[24];
  const int size = std::to_chars(digits, std::end(digits), value).ptr - digits;
  if (pad != '-' && value >= 0)
    out = std::fill_n(out, std::max(0, width - size), pad == '_' ? ' ' : '0');
  return std::copy_n(digits, size, out);
}

char* put_directive(char* out, char code, char flag, const TimeFormat::Moment& moment, Date date) {
  const int64_t days = floor_divide(moment.seconds, kSecondsPerDay);
  const int second = floor_modulo(moment.seconds, kSecondsPerDay), hour = second / 3600;
  const auto number = [&](int64_t value, int width, char pad = '0') {
    return put_number(out, value, width, flag == '-' || flag == '_' || flag == '0' ? flag : pad);
  };
  const auto day_of_year = [](int64_t day) { return day - days_of({date_of(day).year, 1, 1}); };
  const auto thursday = [&] { return days + 3 - weekday_of(days); };
  switch (code) {
    case 'Y': return number(date.year, 4);
    case 'y': return number(floor_modulo(date.year, 100), 2);
    case 'C': return number(floor_divide(date.year, 100), 2);
    case 'm': return number(date.month, 2);
    case 'd': return number(date.day, 2);
    case 'e': return number(date.day, 2, '_');
    case 'j': return number(day_of_year(days) + 1, 3);
    case 'H': return number(hour, 2);
    case 'k': return number(hour, 2, '_');
    case 'I': return number((hour + 11) % 12 + 1, 2);
    case 'l': return number((hour + 11) % 12 + 1, 2, '_');
    case 'M': return number(second / 60 % 60, 2);
    case 'S': return number(second % 60, 2);
    case 'f': return number(moment.nanoseconds / 1000, 6);
    case 's': return number(uint64_t(moment.seconds) - moment.offset.value_or(0), 1);
    case 'u': return number(weekday_of(days) + 1, 1);
    case 'w': return number(weekday_of(days + 1), 1);
    case 'U': return number((day_of_year(days) + 7 - weekday_of(days + 1)) / 7, 2);
    case 'W': return number((day_of_year(days) + 7 - weekday_of(days)) / 7, 2);
    case 'V': return number(day_of_year(thursday()) / 7 + 1, 2);
    case 'G': return number(date_of(thursday()).year, 4);
    case 'g': return number(floor_modulo(date_of(thursday()).year, 100), 2);
    case 'a': return put(out, kDayNames[weekday_of(days)].substr(0, 3));
    case 'A': return put(out, kDayNames[weekday_of(days)]);
    case 'b': return put(out, kMonthNames[date.month - 1].substr(0, 3));
    case 'B': return put(out, kMonthNames[date.month - 1]);
    case 'p': return put(out, hour < 12 ? "AM" : "PM");
    case 'P': return put(out, hour < 12 ? "am" : "pm");
    case 'Z': return put(out, moment.zone);
    case 'z': {
      char* end = moment.offset ? print_offset(out, *moment.offset) : out;
      return flag == ':' ? end : std::remove(out, end, ':');
    }
    default: broken_contract("a directive of strftime");
  }
}

/// The most digits, up to `width`, that are a number from `least` to `most`; or -1.
int take_number(std::string_view& text, size_t width, int least, int most) {
  int value = 0;
  size_t used = 0;
  for (; used < width && used < text.size() && is_digit(text[used]); ++used) {
    const int longer = 10 * value + (text[used] - '0');
    if (longer > most) break;
    value = longer;
  }
  text.remove_prefix(used);
  return used > 0 && value >= least ? value : -1;
}

constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/// A space stands for any white space, and letters for either case.
bool take_literal(std::string_view& text, std::string_view literal) {
  for (const char c : literal) {
    if (text.empty() || (is_space(c) ? !is_space(text[0]) : lower(c) != lower(text[0])))
      return false;
    text.remove_prefix(1);
    while (is_space(c) && !text.empty() && is_space(text[0])) text.remove_prefix(1);
  }
  return true;
}

/// What the directives of a format have read. Those that it lacks are as in Python.
struct Fields {
  int year = 1900, month = 1, day = 1, hour = 0, minute = 0, second = 0;
  int day_of_year = 0, week = 0, weekday = 0;
  /// Which of `U`, `W` and `V` gave the week.
  char week_code = 0;
  bool twelve_hours = false, afternoon = false;
  WrittenTime time;

  bool take(std::string_view& text, char code) {
    const auto set = [](int& field, int value) { return (field = value) >= 0; };
    switch (code) {
      case 'Y':
      case 'G': return set(year, take_digits(text, 4)) && year > 0;
      case 'y': return set(year, take_digits(text, 2)) && set(year, full_year(year));
      case 'm': return set(month, take_number(text, 2, 1, 12));
      case 'd':
      case 'e': text::take(text, " "); return set(day, take_number(text, 2, 1, 31));
      case 'j': return set(day_of_year, take_number(text, 3, 1, 366));
      case 'H': return set(hour, take_number(text, 2, 0, 23));
      case 'I': twelve_hours = true; return set(hour, take_number(text, 2, 1, 12));
      case 'M': return set(minute, take_number(text, 2, 0, 59));
      case 'S': return set(second, take_number(text, 2, 0, 61));
      case 'f': return take_fraction(text, time);
      case 'b':
      case 'B': return set(month, take_name(text, kMonthNames));
      case 'a':
      case 'A': return set(weekday, take_name(text, kDayNames));
      case 'u': return set(weekday, take_number(text, 1, 1, 7));
      case 'w':
        return set(weekday, take_number(text, 1, 0, 6)) && set(weekday, weekday ? weekday : 7);
      case 'U':
      case 'W':
      case 'V': week_code = code; return set(week, take_number(text, 2, code == 'V', 53));
      case 'p': return (afternoon = take_any_case(text, "pm")) || take_any_case(text, "am");
      case 'z': return (time.offset = take_offset(text)).has_value();
      case 'Z':
        if (!time.offset) time.offset = 0;
        return take_any_case(text, "UTC") || take_any_case(text, "GMT");
      default: return false;
    }
  }

  std::optional<int64_t> days() const {
    if (!day_of_year && !(week_code && weekday))
      return exists({year, month, day}) ? std::optional(days_of({year, month, day})) : std::nullopt;
    const int64_t new_year = days_of({year, 1, 1});
    if (day_of_year)
      return day_of_year <= 365 + is_leap(year) ? std::optional(new_year + day_of_year - 1)
                                                : std::nullopt;
    // Week 1 is the one that has 4 January; or else it starts on the year's first Sunday or Monday.
    const int from_sunday = week_code == 'U';
    const int64_t in_first = new_year + (week_code == 'V' ? 3 : 6);
    const int64_t start = in_first - weekday_of(in_first + from_sunday) + 7 * (week - 1);
    if (week_code == 'V' && date_of(start + 3).year != year) return {};
    const bool no_week_zero = week == 0 && start + 7 == new_year;
    return start + 7 * no_week_zero + (weekday - 1 + from_sunday) % 7;
  }
};

}  // namespace

TimeFormat::TimeFormat(const Spec& steps) {
  const auto letter = [](const Spec& it) { return it.is_null() ? '\0' : it.text()[0]; };
  for (const Spec& step : steps.list()) {
    const Spec& literal = step["literal"];
    steps_.push_back(
        {letter(step["code"]), letter(step["flag"]), literal.is_null() ? "" : literal.text()});
    literal_bytes_ += steps_.back().literal.size();
  }
}

char* TimeFormat::print(char* out, const Moment& moment) const {
  const Date date = date_of(floor_divide(moment.seconds, kSecondsPerDay));
  for (const auto& [code, flag, literal] : steps_) {
    char* end = code ? put_directive(out, code, flag, moment, date) : put(out, literal);
    if (flag == '^')
      std::transform(out, end, out, [](char c) { return is_letter(c) ? c & ~0x20 : c; });
    out = end;
  }
  return out;
}

std::optional<FixedLayout> TimeFormat::layout() const {
  constexpr std::string_view kCodes = "YmdHMSf";
  constexpr std::string_view kDigits[] = {"YYYY", "MM", "DD", "hh", "mm", "ss", "ffffff"};
  std::string pattern;
  for (const auto& [code, flag, literal] : steps_) {
    const size_t which = kCodes.find(code);
    if (code ? which == kCodes.npos : literal.find_first_of("YMDhmsf") != literal.npos) return {};
    pattern += code ? kDigits[which] : literal;
  }
  return FixedLayout::of_pattern(pattern);
}

std::optional<WrittenTime> TimeFormat::take_time(std::string_view& text) const {
  Fields fields;
  for (const Step& step : steps_) {
    if (!(step.code ? fields.take(text, step.code) : take_literal(text, step.literal))) return {};
  }
  const std::optional<int64_t> days = fields.days();
  if (!days) return {};
  const int hour = fields.twelve_hours ? fields.hour % 12 + 12 * fields.afternoon : fields.hour;
  fields.time.seconds = *days * kSecondsPerDay + 3600 * hour + 60 * fields.minute + fields.second;
  return fields.time;
}

std::optional<WrittenTime> TimeFormat::parse(std::string_view text, bool exact) const {
  if (exact) {
    const auto time = take_time(text);
    return text.empty() ? time : std::nullopt;
  }
  for (; !text.empty(); text.remove_prefix(1)) {
    std::string_view rest = text;
    if (const auto time = take_time(rest)) return time;
  }
  return {};
}

}  // namespace sunbear::text
