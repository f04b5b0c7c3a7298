#include "csv/readings.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "text/parse_number.h"
#include "text/parse_time.h"

namespace sunbear::csv {
namespace {

using Parsed = std::optional<uint64_t>;
using Parser = Parsed (*)(std::string_view);
using text::DayOrder;
using text::is_digit;

Parsed verdict(bool taken) { return taken ? Parsed(0) : std::nullopt; }

/// `007` is a code, and not the number 7.
bool has_leading_zero(std::string_view value) {
  text::take_sign(value);
  return value.size() > 1 && value[0] == '0' && is_digit(value[1]);
}

Parsed as_int64(std::string_view value) {
  return has_leading_zero(value) ? std::nullopt : Parsed(text::parse_int64(value));
}

Parsed as_uint64(std::string_view value) {
  return has_leading_zero(value) ? std::nullopt : text::parse_uint64(value);
}

Parsed as_float64(std::string_view value) {
  const std::optional<double> number = text::parse_double(value);
  if (!number || std::isnan(*number) || has_leading_zero(value)) return {};
  if (std::abs(*number) >= 0x1p53 && is_digit(value.back())) {
    // Too large for a double, as `12e3456` is; or an integer that would be rounded.
    if (std::isinf(*number)) return {};
    const bool exact = std::abs(*number) < 0x1p63 && text::parse_int64(value) == int64_t(*number);
    if (!exact && value.find_first_of(".eE") == value.npos) return {};
  }
  return std::bit_cast<uint64_t>(*number);
}

template <Parser Parse>
Parsed padded(std::string_view value) {
  return Parse(text::trimmed(value));
}

/// Writes a number as a typesetter or another country has it, with `-` and `thousands` instead. A
/// plain space parts thousands only before a decimal mark: `555 123` is more often a code.
std::string_view with_plain_marks(std::string_view value, char thousands, char decimal, char* out) {
  constexpr std::string_view kMinus = "\xe2\x88\x92";
  constexpr std::string_view kGaps[] = {"\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89", " ", "'"};
  const size_t gaps = value.find(thousands) != value.npos ? 0
                      : value.find(decimal) != value.npos ? 5
                                                          : 3;
  char* const start = out;
  if (value.starts_with(kMinus)) {
    value.remove_prefix(kMinus.size());
    *out++ = '-';
  }
  while (!value.empty()) {
    const auto* gap =
        std::find_if(kGaps, kGaps + gaps, [&](auto it) { return value.starts_with(it); });
    *out++ = gap == kGaps + gaps ? value[0] : thousands;
    value.remove_prefix(gap == kGaps + gaps ? 1 : gap->size());
  }
  return {start, out};
}

/// A number whose whole part may have `Thousands` between all its groups of three digits.
template <Parser Parse, char Thousands, char Decimal>
Parsed marked(std::string_view value) {
  value = text::trimmed(value);
  char plain[64];
  char respelled[sizeof plain];
  if (value.size() > sizeof plain) return {};
  if (std::ranges::any_of(value, [](signed char c) { return c < '+'; }))
    value = with_plain_marks(value, Thousands, Decimal, respelled);
  const size_t first = value.starts_with('-') || value.starts_with('+');
  const size_t whole = std::min(value.find(Decimal), value.size());
  const bool grouped = value.find(Thousands) != value.npos;
  if (grouped && (value[first] == '0' || !is_digit(value[first]))) return {};
  size_t size = 0;
  for (size_t at = 0; at < value.size(); ++at) {
    const bool is_gap = grouped && at >= first && at < whole && (whole - at) % 4 == 0;
    if (is_gap != (value[at] == Thousands)) return {};
    if (!is_gap) plain[size++] = value[at] == Decimal ? '.' : value[at];
  }
  return Parse({plain, size});
}

Parsed as_bool(std::string_view value) { return text::parse_bool(value); }

template <DayOrder Order, int64_t PerSecond, bool Zoned>
Parsed as_time(std::string_view value) {
  const std::optional<text::WrittenTime> time = text::parse_time(text::trimmed(value), Order);
  if (!time || time->offset.has_value() != Zoned) return {};
  if (time->nanoseconds % (1'000'000'000 / PerSecond) != 0) return {};
  return time->ticks(PerSecond);
}

/// A date in figures that exists whichever of day and month comes first.
Parsed as_ambiguous_date(std::string_view value) {
  value = text::trimmed(value);
  const size_t first = value.find_first_not_of("0123456789");
  return verdict(first >= 1 && first <= 2 && first + 1 < value.size() &&
                 is_digit(value[first + 1]) && text::parse_time(value, DayOrder::DayFirst) &&
                 text::parse_time(value, DayOrder::MonthFirst));
}

Parsed as_code(std::string_view value) {
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  return verdict(value == "None" || (value.size() == 2 && std::ranges::all_of(value, is_capital)));
}

constexpr int64_t kMicro = 1'000'000;
constexpr int64_t kNano = 1'000'000'000;

constexpr Reading kReadings[] = {
    {"empty", Type::Float64, [](std::string_view) { return verdict(false); }},
    {"bool", Type::Bool, padded<as_bool>},
    {"int64", Type::Int64, padded<as_int64>},
    {"uint64", Type::UInt64, padded<as_uint64>},
    {"float64", Type::Float64, padded<as_float64>},
    {"int64 1,000.0", Type::Int64, marked<as_int64, ',', '.'>},
    {"uint64 1,000.0", Type::UInt64, marked<as_uint64, ',', '.'>},
    {"float64 1,000.0", Type::Float64, marked<as_float64, ',', '.'>},
    {"int64 1.000,0", Type::Int64, marked<as_int64, '.', ','>},
    {"uint64 1.000,0", Type::UInt64, marked<as_uint64, '.', ','>},
    {"float64 1.000,0", Type::Float64, marked<as_float64, '.', ','>},
    {"ymd us", Type::Int64, as_time<DayOrder::YearFirst, kMicro, false>},
    {"ymd ns", Type::Int64, as_time<DayOrder::YearFirst, kNano, false>},
    {"ymd us zoned", Type::Int64, as_time<DayOrder::YearFirst, kMicro, true>},
    {"ymd ns zoned", Type::Int64, as_time<DayOrder::YearFirst, kNano, true>},
    {"dmy us", Type::Int64, as_time<DayOrder::DayFirst, kMicro, false>},
    {"dmy ns", Type::Int64, as_time<DayOrder::DayFirst, kNano, false>},
    {"dmy us zoned", Type::Int64, as_time<DayOrder::DayFirst, kMicro, true>},
    {"dmy ns zoned", Type::Int64, as_time<DayOrder::DayFirst, kNano, true>},
    {"mdy us", Type::Int64, as_time<DayOrder::MonthFirst, kMicro, false>},
    {"mdy ns", Type::Int64, as_time<DayOrder::MonthFirst, kNano, false>},
    {"mdy us zoned", Type::Int64, as_time<DayOrder::MonthFirst, kMicro, true>},
    {"mdy ns zoned", Type::Int64, as_time<DayOrder::MonthFirst, kNano, true>},
    {"ambiguous dates", Type::Text, as_ambiguous_date},
    {"codes", Type::Text, as_code},
    {"text", Type::Text, [](std::string_view) { return verdict(true); }},
};

}  // namespace

std::span<const Reading> readings() { return kReadings; }

}  // namespace sunbear::csv
