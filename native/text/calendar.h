#pragma once

#include <cstdint>

/// The proleptic Gregorian calendar, by Howard Hinnant's algorithms. Day 0 is 1970-01-01.
namespace sunbear::text {

constexpr int64_t kSecondsPerDay = 86400;

struct Date {
  int64_t year;
  int month;
  int day;
};

/// Rounds towards minus infinity. `divisor` is positive.
constexpr int64_t floor_divide(int64_t value, int64_t divisor) {
  return value / divisor - (value % divisor < 0);
}

/// What `floor_divide` leaves.
constexpr int64_t floor_modulo(int64_t value, int64_t divisor) {
  return value % divisor + (value % divisor < 0 ? divisor : 0);
}

constexpr bool is_leap(int64_t year) {
  return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

constexpr int days_in_month(int64_t year, int month) {
  return month == 2 ? 28 + is_leap(year) : 30 + ((month + month / 8) & 1);
}

constexpr bool exists(Date date) {
  return date.month >= 1 && date.month <= 12 && date.day >= 1 &&
         date.day <= days_in_month(date.year, date.month);
}

constexpr int64_t days_of(Date date) {
  // Years start in March here, so that a leap day comes last.
  const int64_t year = date.year - (date.month <= 2);
  const int64_t era = floor_divide(year, 400);
  const int of_era = static_cast<int>(year - era * 400);
  const int of_year = (153 * (date.month + (date.month > 2 ? -3 : 9)) + 2) / 5 + date.day - 1;
  return era * 146097 + (of_era * 365 + of_era / 4 - of_era / 100 + of_year) - 719468;
}

constexpr Date date_of(int64_t days) {
  const int64_t era = floor_divide(days + 719468, 146097);
  const int of_era = static_cast<int>(days + 719468 - era * 146097);
  const int year = (of_era - of_era / 1460 + of_era / 36524 - of_era / 146096) / 365;
  const int of_year = of_era - (365 * year + year / 4 - year / 100);
  const int from_march = (5 * of_year + 2) / 153;
  const int month = from_march + (from_march < 10 ? 3 : -9);
  return {era * 400 + year + (month <= 2), month, of_year - (153 * from_march + 2) / 5 + 1};
}

}  // namespace sunbear::text
