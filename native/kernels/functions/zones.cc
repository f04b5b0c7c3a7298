// Time zones, from a table of transitions that TypeScript makes.
#include <algorithm>

#include "kernels/functions/function.h"
#include "kernels/functions/ticks.h"
#include "text/calendar.h"
#include "text/print_time.h"

namespace sunbear {
namespace {

using text::floor_divide;
using text::kSecondsPerDay;

constexpr int64_t kNever = std::numeric_limits<int64_t>::max();

/// A stretch of time with one offset from UTC, and how it ends. All are in seconds.
struct Season {
  int64_t offset;
  /// The instant at which the clocks change, and their offset from then on.
  int64_t change, next_offset;
};

/// The part of a zone's history that one morsel needs. In the call, `offsets[k]` holds until
/// `changes[k]`, and the table is complete up to `endYear`.
class Seasons {
 public:
  /// On the wall clock, a season lasts through the times that its end repeats or skips.
  enum class Clock { Utc, Wall };

  Seasons(const Spec& call, const Array& ticks, Clock clock) : end_year_(call["endYear"].count()) {
    const Spec::List& changes = call["changes"].list();
    const Spec::List& offsets = call["offsets"].list();
    expect(offsets.size() == changes.size() + 1 && end_year_ <= 9999, "a table of transitions");
    table_end_ = text::days_of({end_year_, 1, 1}) * kSecondsPerDay;
    const Bounds span = span_of(ticks);
    const int64_t per_second = ticks_per_second(call);
    const int64_t last = floor_divide(span.max, per_second);
    // Times past the table are folded back into its last decades, in which all calendars occur.
    const int64_t first = std::min(floor_divide(span.min, per_second), table_end_ - kFoldBack);
    const auto offset_at = [&](size_t k) {
      expect(std::abs(offsets[k].integer()) <= kSecondsPerDay, "an offset from UTC");
      return offsets[k].integer();
    };
    const auto after = [&](int64_t second, int64_t margin) -> size_t {
      const auto change = [=](const Spec& it) { return it.integer() + margin; };
      return std::ranges::upper_bound(changes, second, {}, change) - changes.begin();
    };
    size_t k = after(first, kSecondsPerDay);
    for (const size_t stop = after(last, -kSecondsPerDay); k < stop; ++k) {
      const Season& it =
          seasons_.emplace_back(Season{offset_at(k), changes[k].integer(), offset_at(k + 1)});
      ends_.push_back(it.change + (clock == Clock::Wall ? std::max(it.offset, it.next_offset) : 0));
    }
    expect(std::ranges::is_sorted(ends_), "transitions in order");
    seasons_.push_back({offset_at(k), 0, offset_at(k)});
    ends_.push_back(kNever);
    if (seasons_.size() > 1) index_buckets();
  }

  /// The offset of all the morsel's cells, if they have one.
  std::optional<int64_t> only_offset() const {
    return seasons_.size() == 1 ? std::optional(seasons_[0].offset) : std::nullopt;
  }

  /// `second`, or if it is past the table, the same moment in the table's last year that has the
  /// same calendar, and so the same changes of the clocks.
  int64_t folded(int64_t second) const {
    if (second < table_end_) [[likely]]
      return second;
    const int64_t year = text::date_of(floor_divide(second, kSecondsPerDay)).year;
    for (int64_t twin = end_year_ - 1;; --twin) {
      const int64_t days = text::days_of({year, 1, 1}) - text::days_of({twin, 1, 1});
      if (days % 7 == 0 && text::is_leap(twin) == text::is_leap(year))
        return static_cast<int64_t>(second - __int128{days} * kSecondsPerDay);
    }
  }

  /// The season of a folded second.
  const Season& at(int64_t second) const {
    size_t k = buckets_[(std::clamp(second, origin_, horizon_) - origin_) >> shift_];
    // Few buckets hold two changes, so this step leaves the loop nothing to mispredict.
    k += second >= ends_[k];
    while (second >= ends_[k]) [[unlikely]]
      ++k;
    return seasons_[k];
  }

 private:
  static constexpr int64_t kFoldBack = 41 * 366 * kSecondsPerDay;

  void index_buckets() {
    origin_ = ends_.front() - 1;
    horizon_ = ends_.end()[-2];
    while ((horizon_ - origin_) >> shift_ > 8 * std::ssize(ends_)) ++shift_;
    uint32_t k = 0;
    for (int64_t start = origin_ + (int64_t{1} << shift_); start <= horizon_;
         start += int64_t{1} << shift_) {
      while (start >= ends_[k]) ++k;
      buckets_.push_back(k);
    }
  }

  int64_t end_year_, table_end_;
  std::vector<Season> seasons_;
  std::vector<int64_t> ends_;
  /// The season in which each `1 << shift_` seconds from `origin_` to `horizon_` begin.
  std::vector<uint32_t> buckets_{0};
  int64_t origin_ = 0, horizon_ = 0;
  int shift_ = 0;
};

int64_t moved(int64_t tick, int64_t distance) {
  if (__builtin_add_overflow(tick, distance, &tick)) fail_out_of_range();
  return tick;
}

/// The array of `of(tick, offset)`, for each instant and its offset from UTC in seconds.
template <class T, class Of>
Array with_offsets(const Array& ticks, const Spec& call, Of of) {
  const Seasons seasons(call, ticks, Seasons::Clock::Utc);
  Array result = Array::of<T>(ticks.length);
  T* out = result.data<T>();
  if (ticks.validity) std::fill_n(out, ticks.length, 0);
  if (const auto only = seasons.only_offset()) {
    for_each_present<int64_t>(
        ticks, [=, offset = *only](int64_t i, int64_t tick) { out[i] = of(tick, offset); });
  } else {
    visit_unit(call, [&](auto per_second) {
      for_each_present<int64_t>(ticks, [&](int64_t i, int64_t tick) {
        out[i] = of(tick, seasons.at(seasons.folded(floor_divide(tick, per_second))).offset);
      });
    });
  }
  result.set_validity(ticks.validity);
  return result;
}

Array zone_offsets(Arguments in, const Spec& call) {
  return with_offsets<int32_t>(in[0], call, [](int64_t, int64_t offset) { return offset; });
}

Array wall_clocks(Arguments in, const Spec& call) {
  return with_offsets<int64_t>(in[0], call,
                               [per_second = ticks_per_second(call)](int64_t tick, int64_t offset) {
                                 return moved(tick, offset * per_second);
                               });
}

/// What becomes of a time on the wall clock that happens twice, or never.
enum class Remedy { Raise, Missing, Choose, Forward, Backward, Shift };
constexpr struct {
  std::string_view name;
  Remedy remedy;
} kRemedies[] = {
    {"raise", Remedy::Raise},
    {"NaT", Remedy::Missing},
    {"choose", Remedy::Choose},
    {"shift_forward", Remedy::Forward},
    {"shift_backward", Remedy::Backward},
    {"shift", Remedy::Shift},
};

/// Finds the instants at which a zone's clocks show times.
class Localizer {
 public:
  Localizer(const Spec& call, const Array& wall)
      : call_(call),
        seasons_(call, wall, Seasons::Clock::Wall),
        per_second_(ticks_per_second(call)) {}

  const Seasons& seasons() const { return seasons_; }

  /// The instant of a time that is near the end of its season. `earlier` picks one of two.
  std::optional<int64_t> settle(int64_t wall, bool earlier, int64_t shift) const {
    const int64_t second = floor_divide(wall, per_second_), folded = seasons_.folded(second);
    const auto [offset, change, next_offset] = seasons_.at(folded);
    if (folded < change + std::min(offset, next_offset) || offset == next_offset)
      return moved(wall, -offset * per_second_);
    const bool twice = next_offset < offset;
    const auto at_change = [&] {
      return moved(wall, (change - folded) * per_second_ - text::floor_modulo(wall, per_second_));
    };
    switch (call_[twice ? "ambiguous" : "nonexistent"].choose(kRemedies).remedy) {
      case Remedy::Missing: return {};
      case Remedy::Choose: return moved(wall, -(earlier ? offset : next_offset) * per_second_);
      case Remedy::Forward: return at_change();
      case Remedy::Backward: return moved(at_change(), -1);
      case Remedy::Shift:
        if (shift == 0) break;
        return shifted(moved(wall, shift));
      case Remedy::Raise: break;
    }
    refuse(wall, twice);
  }

 private:
  /// It may be in a season that the morsel's own times are not.
  std::optional<int64_t> shifted(int64_t wall) const {
    Array cell = Array::of<int64_t>(1);
    cell.data<int64_t>()[0] = wall;
    return Localizer(call_, cell).settle(wall, true, 0);
  }

  [[noreturn]] void refuse(int64_t wall, bool twice) const {
    char time[text::kTimeRoom];
    const auto detail = std::max(text::detail_of(wall, per_second_), text::TimeDetail::Seconds);
    fail(Error::Kind::Value, std::string(time, text::print_time(time, wall, per_second_, detail)) +
                                 (twice ? " happens twice in " : " does not exist in ") +
                                 call_["zone"].text() + ", where the clocks change. The option " +
                                 (twice ? "ambiguous" : "nonexistent") +
                                 " of tzLocalize says what to make of it.");
  }

  const Spec& call_;
  Seasons seasons_;
  int64_t per_second_;
};

/// Takes times on the wall clock; whether each means the earlier of two instants; and a constant,
/// the ticks by which `shift` moves one that does not exist.
Array localize(Arguments in, const Spec& call) {
  expect(in[1].type == Type::Bool && in[2].type == Type::Int64, "flags and a shift");
  const Array wall = broadcast(in[0], broadcast_length(in));
  const Localizer localizer(call, wall);
  const Seasons& seasons = localizer.seasons();
  Array result = Array::of<int64_t>(wall.length);
  int64_t* out = result.data<int64_t>();
  if (wall.validity) std::fill_n(out, wall.length, 0);
  Buffer valid = bits::from_words(wall.length, [&](int64_t w) { return wall.valid_word(w); });
  visit_unit(call, [&](auto per_second) {
    for_each_present<int64_t>(wall, [&](int64_t i, int64_t tick) {
      const int64_t second = seasons.folded(floor_divide(tick, per_second));
      const auto [offset, change, next_offset] = seasons.at(second);
      if (uint64_t(second) - (change - kSecondsPerDay) > 2 * kSecondsPerDay) [[likely]] {
        out[i] = moved(tick, -offset * per_second);
        return;
      }
      const int64_t flag = in[1].length == 1 ? 0 : i;
      const auto instant =
          localizer.settle(tick, in[1].is_valid(flag) && in[1].bit(flag), in[2].at<int64_t>(0));
      out[i] = instant.value_or(0);
      if (!instant) bits::clear(valid.as<uint8_t>(), i);
    });
  });
  result.set_validity(std::move(valid));
  return result;
}

}  // namespace

std::span<const Function> zone_functions() {
  using enum Function::Takes;
  static constexpr Function kFunctions[] = {
      {"zoneOffset", 1, Columns, zone_offsets},
      {"wallClock", 1, Columns, wall_clocks},
      {"localize", 3, Constants, localize},
  };
  return kFunctions;
}

}  // namespace sunbear
