// What `object` cells, and text that is read as numbers, say about their type.
#include "kernels/functions/evidence.h"

#include "kernels/functions/each_cell.h"
#include "kernels/functions/function.h"
#include "kernels/functions/object_cell.h"
#include "text/parse_number.h"

namespace sunbear {
namespace {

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
  };
  return kFunctions;
}

}  // namespace sunbear
