#pragma once

#include <cstddef>
#include <cstdint>

/// Times as pandas prints them. A printer writes at `out`, may overwrite `kTimeRoom` bytes there,
/// and returns the end of its text. A time is in `ticks` of `1 / per_second` seconds, where
/// `per_second` is 1, 1e3, 1e6 or 1e9.
namespace sunbear::text {

constexpr size_t kTimeRoom = 64;

/// How much of a time is shown. pandas shows a whole column at the most that any cell needs.
enum class TimeDetail { Date, Seconds, Milliseconds, Microseconds, Nanoseconds };

/// The least that shows this time exactly.
TimeDetail detail_of(int64_t ticks, int64_t per_second);

/// `2024-03-01`, `2024-03-01 09:05:30`, or that with 3, 6 or 9 decimals.
char* print_time(char* out, int64_t ticks, int64_t per_second, TimeDetail detail);

/// `+01:00`, for seconds east of UTC; `+00:09:21` where the seconds matter.
char* print_offset(char* out, int32_t offset);

/// `1 days`, `1 days 02:03:04`, `-1 days +23:59:59.500000`. Below a second it shows what the value
/// needs, six decimals or nine; `detail` only says whether there is a clock.
char* print_duration(char* out, int64_t ticks, int64_t per_second, TimeDetail detail);

}  // namespace sunbear::text
