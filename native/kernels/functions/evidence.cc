// What each cell says about the type of its column. The `union` aggregate merges it, and
// lib/types/evidence.ts, which names the same bits, picks the type.
#include "kernels/functions/each_cell.h"
#include "kernels/functions/function.h"
#include "kernels/functions/object_cell.h"
#include "text/parse_number.h"
#include "text/parse_time.h"

namespace sunbear {
namespace {

enum Evidence : int32_t {
  kBoolean = 1 << 0,
  kNatural = 1 << 1,
  kNegative = 1 << 2,
  kHuge = 1 << 3,
  kFraction = 1 << 4,
  kText = 1 << 5,
  kNaive = 1 << 6,
  kZoned = 1 << 7,
  kDuration = 1 << 8,
  kNanoseconds = 1 << 9,
  kOther = 1 << 10,
  kBlank = 1 << 11,
  kDayFirst = 1 << 12,
  kMonthFirst = 1 << 13,
  kEitherFirst = 1 << 14,
};

int32_t of_integer(object::Int128 value) {
  return value < 0 ? kNegative : value > std::numeric_limits<int64_t>::max() ? kHuge : kNatural;
}

int32_t of_object(std::string_view bytes) {
  using object::Tag;
  const object::Cell cell(bytes);
  const auto precision = [&] { return cell.nanoseconds() % 1000 != 0 ? kNanoseconds : 0; };
  switch (cell.tag()) {
    case Tag::Boolean: return kBoolean;
    case Tag::Number: return cell.is_integer() ? of_integer(cell.integer()) : kFraction;
    case Tag::Text: return kText;
    case Tag::Timestamp: return (cell.zone().empty() ? kNaive : kZoned) | precision();
    case Tag::Timedelta: return kDuration | precision();
    default: return kOther;
  }
}

int32_t of_number_text(std::string_view cell) {
  cell = text::trimmed(cell);
  if (cell.empty()) return kBlank;
  if (const auto integer = text::parse_int64(cell)) return of_integer(*integer);
  if (text::parse_uint64(cell)) return kHuge;
  return text::parse_double(cell) ? kFraction : kText;
}

int32_t of_time(const text::WrittenTime& time) {
  return (time.offset ? kZoned : kNaive) | (time.decimals > 6 ? kNanoseconds : 0);
}

int32_t of_time_text(std::string_view cell) {
  cell = text::trimmed(cell);
  if (cell.empty() || cell == "NaT" || cell == "nan" || cell == "NaN") return kBlank;
  if (const auto time = text::parse_year_first(cell)) return of_time(*time);
  const auto by_day = text::parse_time(cell, text::DayOrder::DayFirst);
  const auto by_month = text::parse_time(cell, text::DayOrder::MonthFirst);
  if (by_day && by_month)
    return of_time(*by_day) | (by_day->seconds != by_month->seconds ? kEitherFirst : 0);
  return by_day     ? of_time(*by_day) | kDayFirst
         : by_month ? of_time(*by_month) | kMonthFirst
                    : kText;
}

template <int32_t (*kJudge)(std::string_view)>
Array evidence(Arguments in, const Spec&) {
  return read_cells<int32_t>(in[0], [](std::string_view cell) { return kJudge(cell); });
}

}  // namespace

std::span<const Function> evidence_functions() {
  using enum Function::Takes;
  static constexpr Function kFunctions[] = {
      {"objectEvidence", 1, Columns, evidence<of_object>},
      {"numberEvidence", 1, Columns, evidence<of_number_text>},
      {"timeEvidence", 1, Columns, evidence<of_time_text>},
  };
  return kFunctions;
}

}  // namespace sunbear
