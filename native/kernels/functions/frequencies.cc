// Frequencies: bins of one width, and the days that a calendar picks out. Days count from 1970.
#include <algorithm>
#include <vector>

#include "kernels/functions/function.h"
#include "simd/dispatch.h"
#include "text/calendar.h"

namespace sunbear {
namespace {

using text::floor_divide;
using text::floor_modulo;

/// Far beyond any date that can be read back, and far below where the arithmetic here overflows.
int64_t in_range(int64_t value) {
  constexpr int64_t kMost = int64_t{1} << 40;
  if (value < -kMost || value > kMost) fail(Error::Kind::Overflow, "a date is out of range");
  return value;
}

int64_t bin_of(int64_t tick, int64_t phase, int64_t width) {
  // Unsigned, since only the least int64 can wrap, and may.
  return static_cast<uint64_t>(floor_divide(tick, width)) - (floor_modulo(tick, width) < phase);
}

struct Bin {
  int64_t number = 0;
  /// An edge that wraps round leaves this empty.
  Bounds ticks;

  Bin() = default;
  Bin(int64_t number, __int128 start, __int128 end)
      : number(number), ticks{static_cast<int64_t>(start), static_cast<int64_t>(end - 1)} {}

  bool lacks(int64_t tick) const { return (tick < ticks.min) | (tick > ticks.max); }
};

/// The number of `bin_at(tick)` for each tick. Neighbours are mostly in one bin, so a block of them
/// is first tested against the edges of the last.
template <class BinAt>
Array numbered(const Array& ticks, BinAt bin_at) {
  constexpr int64_t kBlock = 16;
  expect(ticks.type == Type::Int64, "int64 cells");
  const int64_t length = ticks.length;
  Array result = Array::of<int64_t>(length);
  const int64_t* cells = ticks.data<int64_t>();
  int64_t* out = result.data<int64_t>();
  Bin bin;
  Bounds numbers;
  for (int64_t first = 0; first < length;) {
    first = simd::vectorized([=](auto) {
      int64_t at = first;
      for (; at + kBlock <= length; at += kBlock) {
        int64_t outside = 0;
#pragma GCC unroll 1
        for (int64_t i = 0; i < kBlock; ++i) outside |= bin.lacks(cells[at + i]);
        if (outside) break;
        for (int64_t i = 0; i < kBlock; ++i) out[at + i] = bin.number;
      }
      return at;
    });
    for (const int64_t end = std::min(first + kBlock, length); first < end; ++first) {
      if (bin.lacks(cells[first]) && ticks.is_valid(first)) {
        bin = bin_at(cells[first]);
        numbers = numbers | Bounds{bin.number, bin.number};
      }
      out[first] = bin.number;
    }
  }
  result.set_validity(ticks.validity);
  result.bounds = numbers;
  return result;
}

/// `(ticks - phase) // width`, where `0 <= phase <= width` and `width` is a constant.
Array bin_numbers(Arguments in, const Spec&) {
  for (const Array& array : in) expect(array.type == Type::Int64, "int64 cells");
  const int64_t length = broadcast_length(in);
  if (length == 0) return Array::of<int64_t>(0);
  expect(in[2].length == 1 && in[2].at<int64_t>(0) > 1, "a constant width above 1");
  const int64_t width = in[2].at<int64_t>(0);
  const Array ticks = broadcast(in[0], length);
  if (in[1].length == 1 && !in[1].validity) {
    return numbered(ticks, [width, phase = in[1].at<int64_t>(0)](int64_t tick) {
      const int64_t number = bin_of(tick, phase, width);
      const __int128 start = __int128{number} * width + phase;
      return Bin(number, start, start + width);
    });
  }
  const Array phases = broadcast(in[1], length);
  Array result = Array::of<int64_t>(length);
  for (int64_t i = 0; i < length; ++i)
    result.data<int64_t>()[i] = bin_of(ticks.at<int64_t>(i), phases.at<int64_t>(i), width);
  result.set_validity(both_valid(ticks, phases));
  return result;
}

/// The days of the week in a mask, less some holidays, numbered in order.
class OpenDays {
 public:
  explicit OpenDays(const Spec& call) {
    const int64_t mask = call["weekmask"].count();
    expect(mask > 0 && mask < 128, "some days of the week");
    for (int weekday = 0; weekday < 7; ++weekday) {
      if (mask >> weekday & 1) weekdays_[per_week_++] = weekday;
      rank_[weekday] = per_week_ - 1;
    }
    for (const Spec& holiday : call["holidays"].list()) {
      holidays_.push_back(in_range(holiday.integer()));
      reopenings_.push_back(weekly_number(holidays_.back()) - std::ssize(reopenings_));
    }
  }

  /// The number of the last one that is not after `day`.
  int64_t number_at(int64_t day) const { return weekly_number(day) - count_up_to(holidays_, day); }

  int64_t day_of(int64_t number) const {
    const int64_t weekly = number + count_up_to(reopenings_, number);
    return 7 * floor_divide(weekly, per_week_) + weekdays_[floor_modulo(weekly, per_week_)] - 3;
  }

 private:
  static int64_t count_up_to(const std::vector<int64_t>& sorted, int64_t value) {
    return std::ranges::upper_bound(sorted, value) - sorted.begin();
  }

  /// Day 0 is a Thursday.
  int64_t weekly_number(int64_t day) const {
    return floor_divide(day + 3, 7) * per_week_ + rank_[floor_modulo(day + 3, 7)];
  }

  int per_week_ = 0;
  int weekdays_[7] = {};
  int rank_[7] = {};
  std::vector<int64_t> holidays_;
  /// For each holiday, the number of the next open day.
  std::vector<int64_t> reopenings_;
};

int64_t month_of(text::Date date) { return 12 * (date.year - 1970) + date.month - 1; }

/// A day of a month since 1970; its last, if it has too few.
int64_t day_in(int64_t months, int64_t day) {
  const int64_t year = 1970 + floor_divide(months, 12);
  const int month = static_cast<int>(floor_modulo(months, 12)) + 1;
  const int64_t last = text::days_in_month(year, month);
  return text::days_of({year, month, static_cast<int>(std::clamp<int64_t>(day, 1, last))});
}

/// Days from 21 March to the full moon that Easter follows, in the Gregorian tables.
int64_t paschal_moon(int64_t year) {
  const int64_t golden = floor_modulo(year, 19), century = floor_divide(year, 100);
  const int64_t drift = century - floor_divide(century, 4) - floor_divide(8 * century + 13, 25);
  const int64_t days = floor_modulo(19 * golden + 15 + drift, 30);
  return days - (days == 29 || (days == 28 && golden > 10));
}

/// `Calendar` in lib/values/frequencies/anchors.ts.
class Anchors {
 public:
  explicit Anchors(const Spec& call) : open_(call) {
    const Spec& months = call["months"];
    if (months.is_null()) return;
    every_ = months["every"].count();
    phase_ = in_range(months["phase"].integer());
    backward_ = months["backward"].flag();
    paschal_ = months["paschal"].flag();
    for (const Spec& day : months["days"].list()) days_.push_back(day.count());
    expect(every_ >= 1 && every_ <= 12 && !days_.empty(), "days in some months");
  }

  int64_t number_at(int64_t day) const {
    if (days_.empty()) return open_.number_at(day);
    const int64_t cycle = floor_divide(month_of(text::date_of(day)) - phase_, every_);
    int64_t number = (cycle + 1) * std::ssize(days_) - 1;
    while (day_of(number) > day) --number;
    return number;
  }

  int64_t day_of(int64_t number) const {
    if (days_.empty()) return open_.day_of(number);
    const int64_t count = std::ssize(days_);
    const int64_t month = floor_divide(number, count) * every_ + phase_;
    const int64_t delay = paschal_ ? paschal_moon(1970 + floor_divide(month, 12)) : 0;
    const int64_t day = day_in(month, days_[floor_modulo(number, count)]) + delay;
    return open_.day_of(backward_ ? open_.number_at(day) : open_.number_at(day - 1) + 1);
  }

 private:
  OpenDays open_;
  int64_t every_ = 0, phase_ = 0;
  bool backward_ = false, paschal_ = false;
  std::vector<int64_t> days_;
};

/// `compute`, which remembers its answers: in some `count` cells, days repeat.
template <class Compute>
auto memoized(int64_t count, Compute compute) {
  struct Entry {
    int64_t question = std::numeric_limits<int64_t>::min();
    decltype(compute(0)) answer{};
  };
  return [compute, memo = std::vector<Entry>(count < 256 ? 1 : 2048)](int64_t question) mutable {
    Entry& entry = memo[static_cast<size_t>(question) & (memo.size() - 1)];
    if (entry.question != question) entry = {question, compute(in_range(question))};
    return entry.answer;
  };
}

/// The int64 array of `convert(cell)`, for the cells that are not missing.
template <class Convert>
Array converted(const Array& cells, Convert convert) {
  expect(cells.type == Type::Int64, "int64 cells");
  Array result = Array::of<int64_t>(cells.length);
  int64_t* out = result.data<int64_t>();
  if (cells.validity) std::fill_n(out, cells.length, 0);
  auto answer = memoized(cells.length, convert);
  for_each_present<int64_t>(cells, [&](int64_t i, int64_t cell) { out[i] = answer(cell); });
  result.set_validity(cells.validity);
  return result;
}

/// The number of the calendar's last anchor that is not after each tick. A day is `perDay` ticks,
/// and starts `late` ticks after its midnight.
Array anchor_numbers(Arguments in, const Spec& call) {
  const Anchors anchors(call);
  const int64_t per_day = call["perDay"].count(), late = call["late"].count();
  expect(per_day > 0 && late <= per_day, "the length of a day");
  const auto start_of = [&](int64_t number) {
    return __int128{anchors.day_of(number)} * per_day + late;
  };
  auto bin_on = memoized(in[0].length, [&](int64_t day) {
    const int64_t number = anchors.number_at(day);
    return Bin(number, start_of(number), start_of(number + 1));
  });
  return numbered(in[0], [&](int64_t tick) { return bin_on(bin_of(tick, late, per_day)); });
}

Array anchor_days(Arguments in, const Spec& call) {
  return converted(in[0], [anchors = Anchors(call)](int64_t n) { return anchors.day_of(n); });
}

/// Each day with any of `year`, `month` and `day` replaced, and then `months` later.
Array shift_months(Arguments in, const Spec& call) {
  const int64_t months = in_range(call["months"].integer());
  const Spec &year = call["year"], &month = call["month"], &day = call["day"];
  return converted(in[0], [&](int64_t days) {
    const text::Date date = text::date_of(days);
    const int64_t own = 12 * (in_range(year.integer_or(date.year)) - 1970) +
                        in_range(month.integer_or(date.month)) - 1;
    return day_in(own + months, day.integer_or(date.day));
  });
}

}  // namespace

std::span<const Function> frequency_functions() {
  using enum Function::Takes;
  static constexpr Function kFunctions[] = {
      {"binNumber", 3, Constants, bin_numbers},
      {"anchorNumber", 1, Columns, anchor_numbers},
      {"anchorDay", 1, Columns, anchor_days},
      {"shiftMonths", 1, Columns, shift_months},
  };
  return kFunctions;
}

}  // namespace sunbear
