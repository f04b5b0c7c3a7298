#include "json/readings.h"

#include <cmath>

#include "text/parse_number.h"

namespace sunbear::json {
namespace {

using Parsed = std::optional<uint64_t>;

constexpr char kPaddedAbsent[65] = "\xff";

/// A number is taken for a time, as in pandas, if it is after 1970 and before 2262.
constexpr int64_t kYear = 31'536'000;
constexpr int64_t kNano = 1'000'000'000;

template <int64_t PerSecond>
Parsed as_epoch(std::string_view value) {
  const std::optional<int64_t> ticks = text::parse_int64(value);
  const bool fits = ticks && *ticks > kYear && *ticks <= INT64_MAX / (kNano / PerSecond);
  return fits ? Parsed(*ticks) : std::nullopt;
}

/// Microseconds, from a number that may have a fraction.
template <int64_t PerSecond>
Parsed as_float_epoch(std::string_view value) {
  const std::optional<double> ticks = text::parse_double(value);
  if (!ticks || !(*ticks > kYear && *ticks <= INT64_MAX / (kNano / PerSecond))) return {};
  const double whole = std::floor(*ticks);
  constexpr int64_t kScale = 1'000'000 / PerSecond;
  return static_cast<int64_t>(whole) * kScale + std::llround((*ticks - whole) * kScale);
}

constexpr csv::Reading kEpochs[] = {
    {"epoch s", Type::Int64, as_epoch<1>},
    {"epoch ms", Type::Int64, as_epoch<1'000>},
    {"epoch us", Type::Int64, as_epoch<1'000'000>},
    {"epoch ns", Type::Int64, as_epoch<kNano>},
    {"float epoch s", Type::Int64, as_float_epoch<1>},
    {"float epoch ms", Type::Int64, as_float_epoch<1'000>},
};

/// The kind of value that one of CSV's readings takes here.
uint8_t kinds_for(std::string_view name) {
  if (name == "bool") return kBoolean;
  return name.find("64") != name.npos ? kNumber : name == "empty" ? 0 : kString;
}

constexpr std::array<uint8_t, 256> kKindByFirstByte = [] {
  std::array<uint8_t, 256> kinds{};
  for (const uint8_t first : std::string_view("-0123456789I")) kinds[first] = kNumber;
  kinds['t'] = kinds['f'] = kBoolean;
  kinds['['] = kinds['{'] = kNested;
  kinds['"'] = kString;
  return kinds;
}();

/// Among times, an empty string is missing too.
const csv::Missing& missing_for(const Reading& reading) {
  static const Spec absent{std::string(kAbsent)};
  static const csv::Missing usual{Spec(Spec::List(1, absent))};
  static const csv::Missing or_empty{Spec(Spec::List{absent, Spec(std::string())})};
  return reading.kinds == kString && reading.type() != Type::Text ? or_empty : usual;
}

}  // namespace

const std::string_view kAbsent(kPaddedAbsent, 1);

std::span<const Reading> readings() {
  static const std::vector<Reading> all = [] {
    std::vector<Reading> list{{"object", kAnything, nullptr}};
    for (const csv::Reading& shared : csv::readings())
      list.push_back({shared.name, kinds_for(shared.name), &shared});
    for (const csv::Reading& epoch : kEpochs) list.push_back({epoch.name, kNumber, &epoch});
    return list;
  }();
  return all;
}

bool Reading::takes(uint8_t found, csv::Cells cells) const {
  if (found & ~kinds) return false;
  if (!text) return true;
  const csv::Missing& missing = missing_for(*this);
  return std::ranges::all_of(
      cells, [&](std::string_view value) { return missing.contains(value) || text->parse(value); });
}

std::unique_ptr<csv::ColumnParser> Reading::parser(int64_t rows) const {
  if (!text) return object_parser(rows);
  const auto make = text->type == Type::Text ? csv::text_parser : csv::value_parser;
  return make(*text, missing_for(*this), rows);
}

uint8_t decode(char* text, const Span* spans, int64_t stride, bool unquote,
               std::span<std::string_view> out) {
  uint8_t found = 0;
  for (std::string_view& cell : out) {
    const Span span = *spans;
    char* const first = text + span.begin;
    const uint8_t kind = span.size == 0 ? 0 : kKindByFirstByte[static_cast<uint8_t>(*first)];
    const size_t quoted = unquote & (kind == kString);
    cell = kind == 0 ? kAbsent : std::string_view(first + quoted, span.size - 2 * quoted);
    if (span.escaped & quoted) [[unlikely]]
      cell = {first + 1, unescape(cell, first + 1)};
    found |= kind;
    spans += stride;
  }
  return found;
}

}  // namespace sunbear::json
