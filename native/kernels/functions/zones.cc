// Time zones, from a table of transitions that TypeScript makes.
#include <algorithm>

#include "kernels/functions/each_cell.h"
#include "kernels/functions/function.h"
#include "text/calendar.h"

namespace sunbear {
namespace {

/// The same moment in the last year before `end_year` that has the same calendar, and so the same
/// changes of the clocks.
int64_t folded_before(int64_t end_year, int64_t seconds) {
  const int64_t year = text::date_of(text::floor_divide(seconds, text::kSecondsPerDay)).year;
  for (int64_t twin = end_year - 1;; --twin) {
    const int64_t days = text::days_of({year, 1, 1}) - text::days_of({twin, 1, 1});
    if (days % 7 == 0 && text::is_leap(twin) == text::is_leap(year))
      return static_cast<int64_t>(seconds - __int128{days} * text::kSecondsPerDay);
  }
}

/// Each instant's offset from UTC, in seconds. `offsets[k]` holds until `changes[k]`, and the table
/// is complete up to `endYear`.
Array zone_offsets(Arguments in, const Spec& call) {
  const Spec::List& changes = call["changes"].list();
  const Spec::List& offsets = call["offsets"].list();
  const int64_t end_year = call["endYear"].count();
  expect(in[0].type == Type::Int64, "ticks");
  expect(offsets.size() == changes.size() + 1 && end_year <= 9999, "a table of transitions");
  const int64_t per_second = ticks_per_second(call);
  const int64_t end = text::days_of({end_year, 1, 1}) * text::kSecondsPerDay;
  // Neighbours are mostly in one season, whose bounds save the search.
  int64_t from = 0, until = 0, offset = 0;
  Array result = positions_of(in[0].length, [&](int64_t i) {
    if (!in[0].is_valid(i)) return int64_t{0};
    int64_t seconds = text::floor_divide(in[0].at<int64_t>(i), per_second);
    if (seconds >= end) seconds = folded_before(end_year, seconds);
    if (seconds < from || seconds >= until) {
      const auto next = std::ranges::upper_bound(changes, seconds, {}, &Spec::integer);
      from = next == changes.begin() ? std::numeric_limits<int64_t>::min() : next[-1].integer();
      until = next == changes.end() ? end : next->integer();
      offset = offsets[next - changes.begin()].integer();
    }
    return offset;
  });
  result.set_validity(in[0].validity);
  return result;
}

}  // namespace

std::span<const Function> zone_functions() {
  static constexpr Function kFunctions[] = {
      {"zoneOffset", 1, Function::Takes::Columns, zone_offsets},
  };
  return kFunctions;
}

}  // namespace sunbear
