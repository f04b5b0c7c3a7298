#include "text/print_time.h"

#include <cstdlib>

#include "text/calendar.h"
#include "text/print_number.h"

namespace sunbear::text {
namespace {

/// A time in the parts that are printed, of which only `days` may be negative.
struct Parts {
  int64_t days;
  int seconds;
  int nanoseconds;
};

template <int64_t PerSecond>
Parts parts_at(int64_t ticks) {
  const int64_t seconds = floor_divide(ticks, PerSecond);
  return {floor_divide(seconds, kSecondsPerDay),
          static_cast<int>(floor_modulo(seconds, kSecondsPerDay)),
          static_cast<int>(floor_modulo(ticks, PerSecond) * (1'000'000'000 / PerSecond))};
}

/// Dividing by a constant is several times faster.
inline Parts parts_of(int64_t ticks, int64_t per_second) {
  switch (per_second) {
    case 1: return parts_at<1>(ticks);
    case 1'000: return parts_at<1'000>(ticks);
    case 1'000'000: return parts_at<1'000'000>(ticks);
    default: return parts_at<1'000'000'000>(ticks);
  }
}

char* print_two(char* out, char before, unsigned value) {
  out[0] = before;
  out[1] = '0' + value / 10;
  out[2] = '0' + value % 10;
  return out + 3;
}

char* print_clock(char* out, char before, const Parts& time, TimeDetail detail) {
  out = print_two(out, before, time.seconds / 3600);
  out = print_two(out, ':', time.seconds / 60 % 60);
  out = print_two(out, ':', time.seconds % 60);
  if (detail <= TimeDetail::Seconds) return out;
  out[0] = '.';
  out[1] = '0' + time.nanoseconds / 100'000'000;
  print_digits(out + 2, eight_digits(time.nanoseconds % 100'000'000), 8);
  return out + 1 + 3 * (static_cast<int>(detail) - static_cast<int>(TimeDetail::Seconds));
}

}  // namespace

TimeDetail detail_of(int64_t ticks, int64_t per_second) {
  const Parts time = parts_of(ticks, per_second);
  if (time.nanoseconds % 1000 != 0) return TimeDetail::Nanoseconds;
  if (time.nanoseconds % 1'000'000 != 0) return TimeDetail::Microseconds;
  if (time.nanoseconds != 0) return TimeDetail::Milliseconds;
  return time.seconds != 0 ? TimeDetail::Seconds : TimeDetail::Date;
}

char* print_time(char* out, int64_t ticks, int64_t per_second, TimeDetail detail) {
  const Parts time = parts_of(ticks, per_second);
  const Date date = date_of(time.days);
  out = date.year >= 0 && date.year <= 9999 ? print_digits(out, eight_digits(date.year), 4)
                                            : print_number(out, date.year);
  out = print_two(print_two(out, '-', date.month), '-', date.day);
  return detail == TimeDetail::Date ? out : print_clock(out, ' ', time, detail);
}

char* print_offset(char* out, int32_t offset) {
  const int size = std::abs(offset % 86400);
  out = print_two(print_two(out, offset < 0 ? '-' : '+', size / 3600), ':', size / 60 % 60);
  return size % 60 == 0 ? out : print_two(out, ':', size % 60);
}

char* print_duration(char* out, int64_t ticks, int64_t per_second, TimeDetail detail) {
  const Parts time = parts_of(ticks, per_second);
  out = print(print_number(out, time.days), " days");
  if (detail == TimeDetail::Date) return out;
  if (time.days < 0) *out++ = ' ';
  const TimeDetail needed = detail_of(ticks, per_second);
  return print_clock(out, time.days < 0 ? '+' : ' ', time,
                     needed == TimeDetail::Milliseconds ? TimeDetail::Microseconds : needed);
}

}  // namespace sunbear::text
