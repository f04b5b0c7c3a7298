#include "text/loose_time.h"

#include <algorithm>
#include <utility>

#include "text/time_tokens.h"

namespace sunbear::text {
namespace {

/// Collects the parts of a time in whatever order they come.
class Parts {
 public:
  /// False if the text has something that is no part of a time.
  bool read(std::string_view text) {
    while (!text.empty()) {
      if (!(is_digit(text[0])    ? take_number(text)
            : is_letter(text[0]) ? take_word(text)
                                 : take_mark(text)))
        return false;
    }
    return true;
  }

  std::optional<WrittenTime> time(DayOrder order) const {
    const std::optional<Date> day = date(order);
    if (!day || day->year < 1 || !exists(*day) || (has_clock_ && !has_date())) return {};
    WrittenTime result = clock_;
    result.seconds += days_of(*day) * kSecondsPerDay;
    return result;
  }

 private:
  struct Figure {
    int value;
    bool is_year;
    int64_t year() const { return is_year ? value : full_year(value); }
  };

  bool has_date() const { return count_ + (month_ > 0) == 3; }

  bool add(int value, bool is_year) {
    if (has_date()) return false;
    figures_[count_++] = {value, is_year};
    return true;
  }

  bool take_mark(std::string_view& text) {
    if (text.starts_with('(') && text.ends_with(')') && clock_.offset) {
      text = {};
      return true;
    }
    const bool is_mark = std::string_view(" ,-/.").find(text[0]) != text.npos;
    text.remove_prefix(1);
    return is_mark && count_ + month_ + has_weekday_ + has_clock_ > 0;
  }

  bool take_word(std::string_view& text) {
    if (const int month = take_name(text, kMonthNames); month > 0) {
      if (month == 9) take_any_case(text, "t");
      if (month_ > 0 || has_date()) return false;
      month_ = month;
    } else if (take_name(text, kDayNames) > 0) {
      has_weekday_ = true;
    } else if (count_ == 1 && figures_[0].is_year && month_ == 0 && take_any_case(text, "q")) {
      month_ = 3 * take_digits(text, 1) - 2;
      return month_ > 0 && text.empty();
    } else if (!take_any_case(text, "of") && !take_any_case(text, "at") &&
               !(has_date() && take_any_case(text, "t"))) {
      return false;
    }
    return text.empty() || !is_letter(text[0]);
  }

  bool take_number(std::string_view& text) {
    const size_t digits = leading_digits(text);
    if (count_ == 0 && month_ == 0 && (digits == 8 || digits == 12 || digits == 14)) {
      for (const int width : {4, 2, 2}) add(take_digits(text, width), width == 4);
      return true;
    }
    if (has_date() || text.substr(digits).starts_with(':')) return take_clock(text);
    if (digits == 3 || digits > 4) return false;
    add(take_digits(text, digits), digits == 4);
    for (const std::string_view suffix : {"st", "nd", "rd", "th"}) take_any_case(text, suffix);
    return true;
  }

  bool take_clock(std::string_view& text) {
    if (std::exchange(has_clock_, true)) return false;
    const auto take_next = [&] {
      return take(text, ":") ? take_figure(text) : leading_digits(text) ? take_digits(text, 2) : 0;
    };
    int hour = take_figure(text);
    const int minute = take_next();
    const size_t before_second = text.size();
    const int second = take_next();
    const bool has_point = text.size() < before_second && text.size() > 1 && is_digit(text[1]);
    if (has_point && (take(text, ".") || take(text, ","))) take_fraction(text, clock_);
    take(text, " ");
    const bool afternoon = take_any_case(text, "pm") || take_any_case(text, "p.m.");
    if (afternoon || take_any_case(text, "am") || take_any_case(text, "a.m.")) {
      if (hour > 12) return false;
      hour = hour % 12 + 12 * afternoon;
      take(text, " ");
    }
    clock_.seconds = 3600 * hour + 60 * minute + second;
    if (take_any_case(text, "UTC") || take_any_case(text, "GMT") || take_any_case(text, "Z"))
      clock_.offset = 0;
    if ((text.starts_with('+') || text.starts_with('-')) && !(clock_.offset = take_offset(text)))
      return false;
    return (hour | minute | second) >= 0 && hour < 24 && minute < 60 && second < 60;
  }

  std::optional<Date> date(DayOrder order) const {
    const auto [a, b, c] = figures_;
    if (a.is_year + b.is_year + c.is_year > 1) return {};
    if (count_ == 1 && a.is_year) return Date{a.value, std::max(month_, 1), 1};
    if (count_ == 2 && month_ > 0) {
      const bool year_first = a.is_year || (!b.is_year && order == DayOrder::YearFirst);
      return year_first ? Date{a.year(), month_, b.value} : Date{b.year(), month_, a.value};
    }
    if (count_ == 2 && a.is_year) return Date{a.value, b.value, 1};
    if (count_ == 2 && b.is_year) return Date{b.value, a.value, 1};
    if (count_ < 3 || b.is_year) return {};
    if (a.is_year || (!c.is_year && (order == DayOrder::YearFirst || a.value > 31)))
      return Date{a.year(), b.value, c.value};
    return order == DayOrder::DayFirst ? Date{c.year(), b.value, a.value}
                                       : Date{c.year(), a.value, b.value};
  }

  Figure figures_[3] = {};
  int count_ = 0;
  /// From a name or a quarter.
  int month_ = 0;
  bool has_weekday_ = false, has_clock_ = false;
  WrittenTime clock_;
};

}  // namespace

std::optional<WrittenTime> parse_loose_time(std::string_view text, DayOrder order) {
  if (const auto time = parse_iso_time(text)) return time;
  Parts parts;
  return parts.read(text) ? parts.time(order) : std::nullopt;
}

std::optional<WrittenTime> parse_any_order(std::string_view text, std::optional<DayOrder> order) {
  if (order) return parse_loose_time(text, *order);
  const auto by_day = parse_loose_time(text, DayOrder::DayFirst);
  const auto by_month = parse_loose_time(text, DayOrder::MonthFirst);
  if (by_day && by_month && by_day->seconds != by_month->seconds) return {};
  return by_day ? by_day : by_month;
}

}  // namespace sunbear::text
