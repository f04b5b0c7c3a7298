// Times and durations from text, and times as text in a format.
#include "kernels/functions/evidence.h"
#include "kernels/functions/function.h"
#include "kernels/functions/ticks.h"
#include "text/loose_time.h"
#include "text/parse_duration.h"
#include "text/parse_number.h"
#include "text/time_format.h"
#include "text/time_tokens.h"

namespace sunbear {
namespace {

using text::DayOrder;
using text::FixedLayout;
using text::WrittenTime;

bool is_blank(std::string_view cell) {
  cell = text::trimmed(cell);
  return (cell.empty() || text::take_any_case(cell, "nat") || text::take_any_case(cell, "nan")) &&
         cell.empty();
}

constexpr struct {
  std::string_view name;
  DayOrder order;
} kOrders[] = {
    {"day", DayOrder::DayFirst}, {"month", DayOrder::MonthFirst}, {"year", DayOrder::YearFirst}};

int32_t evidence_of(const WrittenTime& time) {
  return (time.offset ? kZoned : kNaive) | (time.decimals > 6 ? kNanoseconds : 0);
}

/// Reads times as a call says: by a `format`; or else in any way, of which `iso` keeps those that
/// start with the year, and `first` names the part that comes first in the others.
class TimeReader {
 public:
  TimeReader(const Spec& call, const Array& cells)
      : exact_(call["exact"].flag()), iso_(call["iso"].flag()) {
    expect(cells.type == Type::Text, "text");
    if (!call["format"].is_null()) format_.emplace(call["format"]);
    if (!call["first"].is_null()) order_ = call["first"].choose(kOrders).order;
    if (format_) layout_ = format_->layout();
    // Most columns are written in one way, which one of their first cells shows.
    for (int64_t i = 0; (!format_ || iso_) && i < std::min<int64_t>(cells.length, 8); ++i) {
      const auto shown = FixedLayout::like(cells.text(i));
      if (!shown || (format_ && !format_->parse(cells.text(i), true))) continue;
      layout_ = shown;
      break;
    }
  }

  /// For each cell, what `usual(layout, cell, out)` writes if it has the usual layout and that
  /// succeeds; or else `unusual(cell)`, which may be nothing.
  template <class T, class Usual, class Unusual>
  Array read(const Array& cells, Usual usual, Unusual unusual) const {
    if (!layout_ || cells.dictionary) return read_cells<T>(cells, unusual);
    Array result = Array::of<T>(cells.length);
    Buffer valid = bits::from_words(cells.length, [&](int64_t w) { return cells.valid_word(w); });
    const FixedLayout layout = *layout_;
    T* __restrict out = result.data<T>();
    for (int64_t i = 0; i < cells.length; ++i) {
      const std::string_view cell = cells.plain_text(i);
      if (layout.fits(cell) && usual(layout, cell, out[i])) [[likely]]
        continue;
      const std::optional<T> value = cells.is_valid(i) ? unusual(cell) : std::optional<T>();
      out[i] = value.value_or(0);
      if (!value) bits::clear(valid.as<uint8_t>(), i);
    }
    result.set_validity(std::move(valid));
    return result;
  }

  std::optional<WrittenTime> parse(std::string_view cell) const { return parse(cell, order_); }

  int32_t evidence(std::string_view cell) const {
    if (is_blank(cell)) return kBlank;
    if (format_ || order_ || starts_with_year(cell)) {
      const auto time = parse(cell);
      return time ? evidence_of(*time) : kText;
    }
    const auto by_day = parse(cell, DayOrder::DayFirst),
               by_month = parse(cell, DayOrder::MonthFirst);
    if (by_day && by_month)
      return evidence_of(*by_day) | (by_day->seconds != by_month->seconds ? kEitherFirst : 0);
    return by_day     ? evidence_of(*by_day) | kDayFirst
           : by_month ? evidence_of(*by_month) | kMonthFirst
                      : kText;
  }

 private:
  static bool starts_with_year(std::string_view cell) {
    return text::leading_digits(text::trimmed(cell)) >= 4;
  }

  std::optional<WrittenTime> parse(std::string_view cell, std::optional<DayOrder> order) const {
    if (format_) return format_->parse(cell, exact_);
    if (starts_with_year(cell))
      return text::parse_loose_time(text::trimmed(cell), DayOrder::YearFirst);
    return iso_ ? std::nullopt : text::parse_any_order(text::trimmed(cell), order);
  }

  std::optional<text::TimeFormat> format_;
  std::optional<FixedLayout> layout_;
  std::optional<DayOrder> order_;
  bool exact_, iso_;
};

/// `result`, unless the call has a `refusal` and a cell that is not blank could not be read.
Array unless_unread(Array result, const Array& cells, const Spec& call) {
  if (call["refusal"].is_null() || result.nulls == cells.nulls || !result.validity) return result;
  bits::for_each<false>(result.valid_bits(), result.length, [&](int64_t i) {
    if (!cells.is_valid(i) || is_blank(cells.text(i))) return;
    const std::string cell(cells.text(i).substr(0, 200));
    fail(Error::Kind::Value, "cannot read '" + cell + "' as " + call["refusal"].text());
  });
  return result;
}

Array time_evidence(Arguments in, const Spec& call) {
  const TimeReader reader(call, in[0]);
  return reader.read<int32_t>(
      in[0],
      [](const FixedLayout& layout, std::string_view, int32_t& out) {
        return out = evidence_of(layout.shared());
      },
      [&](std::string_view cell) { return std::optional(reader.evidence(cell)); });
}

Array parse_times(Arguments in, const Spec& call) {
  const TimeReader reader(call, in[0]);
  const int64_t per_second = ticks_per_second(call);
  const auto usual = [=](const FixedLayout& layout, std::string_view cell, int64_t& out) {
    WrittenTime time;
    return layout.read(cell, time) &&
           !__builtin_mul_overflow(time.seconds - time.offset.value_or(0), per_second, &out) &&
           !__builtin_add_overflow(out, uint64_t(time.nanoseconds) * per_second / 1'000'000'000,
                                   &out);
  };
  const auto unusual = [&](std::string_view cell) {
    const auto time = reader.parse(cell);
    return time ? time->ticks(per_second) : std::nullopt;
  };
  return unless_unread(reader.read<int64_t>(in[0], usual, unusual), in[0], call);
}

/// The offset from UTC, in seconds, of each time that is written with one.
Array parse_offsets(Arguments in, const Spec& call) {
  const TimeReader reader(call, in[0]);
  const auto usual = [](const FixedLayout& layout, std::string_view, int32_t& out) {
    out = layout.shared().offset.value_or(0);
    return layout.shared().offset.has_value();
  };
  return reader.read<int32_t>(in[0], usual, [&](std::string_view cell) {
    const auto time = reader.parse(cell);
    return time ? time->offset : std::nullopt;
  });
}

Array duration_evidence(Arguments in, const Spec&) {
  return read_cells<int32_t>(in[0], [](std::string_view cell) -> int32_t {
    const auto length = text::parse_duration(text::trimmed(cell));
    return length           ? kDuration | (*length % 1000 != 0 ? kNanoseconds : 0)
           : is_blank(cell) ? kBlank
                            : kText;
  });
}

Array parse_durations(Arguments in, const Spec& call) {
  const auto read = [tick = 1'000'000'000 / ticks_per_second(call)](std::string_view cell) {
    const auto length = text::parse_duration(text::trimmed(cell));
    const __int128 ticks = length.value_or(0) / tick;
    return length && ticks == static_cast<int64_t>(ticks) ? std::optional<int64_t>(ticks)
                                                          : std::nullopt;
  };
  return unless_unread(read_cells<int64_t>(in[0], read), in[0], call);
}

/// Takes times on the wall clock and, if they have a zone, its offset and its name at each.
Array format_times(Arguments in, const Spec& call) {
  expect(in[0].type == Type::Int64 &&
             (in.size() == 1 ||
              (in.size() == 3 && in[1].type == Type::Int32 && in[2].type == Type::Text)),
         "ticks, and perhaps offsets and names");
  const text::TimeFormat format(call["format"]);
  TextBuilder out(in[0].length, 24 * in[0].length);
  visit_unit(call, [&](auto per_second) {
    for (int64_t i = 0; i < in[0].length; ++i, out.end_cell()) {
      if (!in[0].is_valid(i)) continue;
      const int64_t tick = in[0].at<int64_t>(i);
      text::TimeFormat::Moment moment{
          text::floor_divide(tick, per_second),
          int32_t(text::floor_modulo(tick, per_second) * (1'000'000'000 / per_second))};
      if (in.size() > 1) {
        moment.offset = in[1].at<int32_t>(i);
        moment.zone = in[2].text(i);
      }
      char* at = out.reserve(format.room(moment.zone.size()));
      out.advance(format.print(at, moment) - at);
    }
  });
  Array result = std::move(out).finish();
  result.set_validity(in[0].validity);
  return result;
}

}  // namespace

std::span<const Function> time_text_functions() {
  using enum Function::Takes;
  static constexpr Function kFunctions[] = {
      {"timeEvidence", 1, Columns, time_evidence},
      {"durationEvidence", 1, Columns, duration_evidence},
      {"parseTime", 1, Columns, parse_times},
      {"parseOffset", 1, Columns, parse_offsets},
      {"parseDuration", 1, Columns, parse_durations},
      {"formatTime", -1, Columns, format_times},
  };
  return kFunctions;
}

}  // namespace sunbear
