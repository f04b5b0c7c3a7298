// The fields of times on a wall clock, and rounding them.
#include "kernels/functions/function.h"
#include "kernels/functions/ticks.h"
#include "simd/dispatch.h"
#include "text/calendar.h"

namespace sunbear {
namespace {

using text::floor_divide;
using text::floor_modulo;
using text::kSecondsPerDay;

/// Days are counted from 1 March of this many years before year 0, so that they are unsigned.
constexpr uint32_t kYearsBack = 400 * 3000;
constexpr uint32_t kDaysBack = 146097 * (kYearsBack / 400) + 719468;

/// A date in 32-bit arithmetic with no branches, which the compiler vectorises.
struct Civil {
  /// From `kYearsBack` before year 0.
  uint32_t year;
  uint32_t month, day, from_march;

  explicit Civil(uint32_t days) {
    const uint32_t quarter_days = 4 * (days + kDaysBack) + 3;
    const uint32_t of_century = quarter_days % 146097 | 3;
    from_march = of_century % 1461 / 4;
    const uint32_t months = (5 * from_march + 2) / 153;
    year = quarter_days / 146097 * 100 + of_century / 1461 + (months >= 10);
    month = months >= 10 ? months - 9 : months + 3;
    day = from_march - (153 * months + 2) / 5 + 1;
  }

  uint32_t leap() const { return (year & (year % 25 == 0 ? 15 : 3)) == 0; }
  uint32_t day_of_year() const { return month <= 2 ? from_march - 305 : from_march + 60 + leap(); }
  uint32_t days_in_month() const {
    return month == 2 ? 28 + leap() : 30 + ((month + month / 8) & 1);
  }
};

/// Monday is 0.
uint32_t weekday(uint32_t days) { return (days + kDaysBack + 2) % 7; }

/// An ISO week belongs to the year of its Thursday.
Civil thursday(uint32_t days) { return Civil(days + 3 - weekday(days)); }

/// The 32 bits of a time that a field is made from.
enum class Part { Days, SecondOfDay, NanosecondOfSecond };

struct Field {
  std::string_view name;
  Part part;
  /// Turns parts into the field, in place.
  void (*convert)(uint32_t* cells, int64_t length);
  /// What it can be, where that is narrow enough to help a groupby.
  std::optional<Bounds> bounds;
};

template <class Of>
constexpr Field field(std::string_view name, Part part, std::optional<Bounds> bounds, Of) {
  const auto convert = [](uint32_t* cells, int64_t length) {
    simd::vectorized([=](auto) {
      for (int64_t i = 0; i < length; ++i) cells[i] = Of{}(cells[i]);
    });
  };
  return {name, part, convert, bounds};
}

using enum Part;
constexpr Field kFields[] = {
    field("year", Days, {}, [](uint32_t n) { return Civil(n).year - kYearsBack; }),
    field("quarter", Days, Bounds{1, 4}, [](uint32_t n) { return (Civil(n).month + 2) / 3; }),
    field("month", Days, Bounds{1, 12}, [](uint32_t n) { return Civil(n).month; }),
    field("day", Days, Bounds{1, 31}, [](uint32_t n) { return Civil(n).day; }),
    field("dayOfWeek", Days, Bounds{0, 6}, [](uint32_t n) { return weekday(n); }),
    field("dayOfYear", Days, Bounds{1, 366}, [](uint32_t n) { return Civil(n).day_of_year(); }),
    field("daysInMonth", Days, Bounds{28, 31}, [](uint32_t n) { return Civil(n).days_in_month(); }),
    field("daysInYear", Days, Bounds{365, 366}, [](uint32_t n) { return 365 + Civil(n).leap(); }),
    field("isoYear", Days, {}, [](uint32_t n) { return thursday(n).year - kYearsBack; }),
    field("isoWeek", Days, Bounds{1, 53},
          [](uint32_t n) { return (thursday(n).day_of_year() + 6) / 7; }),
    field("isoDay", Days, Bounds{1, 7}, [](uint32_t n) { return weekday(n) + 1; }),
    field("monthOfQuarter", Days, Bounds{1, 3},
          [](uint32_t n) { return (Civil(n).month + 2) % 3 + 1; }),
    field("secondOfDay", SecondOfDay, {}, [](uint32_t n) { return n; }),
    field("hour", SecondOfDay, Bounds{0, 23}, [](uint32_t n) { return n / 3600; }),
    field("minute", SecondOfDay, Bounds{0, 59}, [](uint32_t n) { return n / 60 % 60; }),
    field("second", SecondOfDay, Bounds{0, 59}, [](uint32_t n) { return n % 60; }),
    field("microsecond", NanosecondOfSecond, {}, [](uint32_t n) { return n / 1000; }),
    field("nanosecond", NanosecondOfSecond, {}, [](uint32_t n) { return n % 1000; }),
};

template <int64_t kPerSecond>
void cut_part(const Array& ticks, Part part, uint32_t* out) {
  constexpr int64_t kPerDay = kPerSecond * kSecondsPerDay;
  const auto each = [&, cells = ticks.data<int64_t>(), length = ticks.length](auto of) {
    for (int64_t i = 0; i < length; ++i) out[i] = static_cast<uint32_t>(of(cells[i]));
  };
  if (part == SecondOfDay)
    return each([](int64_t tick) { return uint64_t(floor_modulo(tick, kPerDay)) / kPerSecond; });
  if (part == NanosecondOfSecond)
    return each(
        [](int64_t tick) { return floor_modulo(tick, kPerSecond) * (1'000'000'000 / kPerSecond); });
  if constexpr (kPerSecond < 1'000'000) {
    constexpr int64_t kFarthest = 365'250'000 * kPerDay;
    if (const Bounds span = span_of(ticks); span.min < -kFarthest || span.max > kFarthest)
      fail(Error::Kind::Overflow, "a time is more than a million years from 1970");
  }
  each([](int64_t tick) { return floor_divide(tick, kPerDay); });
}

/// One of `kFields`, as Int32.
Array time_fields(Arguments in, const Spec& call) {
  expect(in[0].type == Type::Int64, "ticks");
  const Field& field = call["field"].choose(kFields);
  Array result = Array::of<int32_t>(in[0].length);
  uint32_t* out = result.data<uint32_t>();
  visit_unit(call, [&](auto per_second) { cut_part<per_second>(in[0], field.part, out); });
  field.convert(out, result.length);
  result.set_validity(in[0].validity);
  result.bounds = field.bounds;
  return result;
}

/// Floored remainders by one divisor, with a multiplication in place of each division.
class Modulus {
 public:
  explicit Modulus(uint64_t divisor)
      : divisor_(divisor), inverse_(~uint64_t{0} / divisor), bias_(kSign % divisor) {}

  int64_t operator()(int64_t value) const {
    const uint64_t biased = uint64_t(value) ^ kSign;
    // The quotient may be one too few.
    uint64_t rest = biased - uint64_t(__uint128_t{biased} * inverse_ >> 64) * divisor_;
    rest = std::min(rest, rest - divisor_) - bias_;
    return std::min(rest, rest + divisor_);
  }

 private:
  static constexpr uint64_t kSign = uint64_t{1} << 63;
  uint64_t divisor_, inverse_, bias_;
};

/// Each cell as a multiple of the second argument, a constant. `goes_up(tick, rest, step)` says
/// whether it is the one above.
template <auto goes_up>
Array round_ticks(Arguments in, const Spec&) {
  expect(in[0].type == Type::Int64 && in[1].type == Type::Int64, "ticks and a step");
  Array result = Array::of<int64_t>(broadcast_length(in));
  if (result.length == 0) return result;
  const Array ticks = broadcast(in[0], result.length);
  const int64_t step = in[1].at<int64_t>(0);
  expect(step > 0, "a positive step");
  const Modulus modulus(step);
  const int64_t* cells = ticks.data<int64_t>();
  int64_t* out = result.data<int64_t>();
  for (int64_t i = 0, length = result.length; i < length; ++i) {
    const int64_t tick = cells[i], rest = modulus(tick);
    const int64_t move = (goes_up(tick, rest, step) ? step : 0) - rest;
    if (__builtin_add_overflow(tick, move, &out[i]) && ticks.is_valid(i)) fail_out_of_range();
  }
  result.set_validity(ticks.validity);
  return result;
}

bool never(int64_t, int64_t, int64_t) { return false; }
bool unless_whole(int64_t, int64_t rest, int64_t) { return rest != 0; }
bool if_nearer_or_even(int64_t tick, int64_t rest, int64_t step) {
  return rest == step - rest ? floor_divide(tick, step) & 1 : rest > step - rest;
}

}  // namespace

std::span<const Function> time_field_functions() {
  using enum Function::Takes;
  static constexpr Function kFunctions[] = {
      {"timeField", 1, Columns, time_fields},
      {"floorTicks", 2, Constants, round_ticks<never>},
      {"ceilTicks", 2, Constants, round_ticks<unless_whole>},
      {"roundTicks", 2, Constants, round_ticks<if_nearer_or_even>},
  };
  return kFunctions;
}

}  // namespace sunbear
