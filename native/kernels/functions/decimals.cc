// Decimals into text and back, and into floats. Their other conversions go through text.
#include "kernels/decimal.h"
#include "kernels/functions/each_cell.h"
#include "kernels/functions/function.h"
#include "text/parse_number.h"

namespace sunbear {
namespace {

using decimal::Digits;

int figure(const Spec& spec) {
  expect(spec.count() <= decimal::kMostDigits, "at most 38 digits");
  return static_cast<int>(spec.count());
}

using Printed = std::array<char, 48>;

std::string_view print(Digits digits, int scale, Printed& buffer) {
  auto rest = static_cast<unsigned __int128>(digits);
  if (digits < 0) rest = -rest;
  char* const end = buffer.data() + buffer.size();
  char* first = end;
  for (int place = 0; rest != 0 || place <= scale; ++place, rest /= 10) {
    if (place == scale && scale > 0) *--first = '.';
    *--first = static_cast<char>('0' + rest % 10);
  }
  if (digits < 0) *--first = '-';
  return {first, end};
}

/// With `whole`, it leaves out the fraction.
Array print_decimals(Arguments in, const Spec& call) {
  const int scale = figure(call["scale"]);
  const bool whole = call["whole"].flag();
  return write_cells<std::string_view>(in[0], [=](TextBuilder& out, std::string_view cell) {
    Printed buffer;
    const std::string_view text = print(decimal::decode(cell), scale, buffer);
    out.write(text.substr(0, text.size() - (whole && scale > 0 ? scale + 1 : 0)));
  });
}

/// The nearest float. One division gives it if both of its operands are exact; else the text does.
Array decimals_as_floats(Arguments in, const Spec& call) {
  constexpr Digits kExact = Digits{1} << 53;
  constexpr int kExactPowers = 22;
  const int scale = figure(call["scale"]);
  const auto unit = static_cast<double>(decimal::power_of_ten(scale));
  return read_cells<double>(in[0], [=](std::string_view cell) -> std::optional<double> {
    if (cell.size() != sizeof(decimal::Bytes)) return {};
    const Digits digits = decimal::decode(cell);
    if (scale <= kExactPowers && digits < kExact && digits > -kExact)
      return static_cast<int64_t>(digits) / unit;
    Printed buffer;
    return text::parse_double(print(digits, scale, buffer));
  });
}

/// Rounds half away from zero. Nothing if it is not a number, or is not below `limit`.
std::optional<Digits> parse_decimal(std::string_view cell, int scale, Digits limit) {
  constexpr int64_t kLargestExponent = 1000;
  const bool negative = text::take_sign(cell);
  const size_t mark = cell.find_first_of("eE");
  const auto exponent = mark == cell.npos ? 0 : text::parse_int64(cell.substr(mark + 1));
  if (!exponent || *exponent > kLargestExponent || *exponent < -kLargestExponent) return {};
  cell = cell.substr(0, mark);
  const size_t point = std::min(cell.find('.'), cell.size());
  if (cell.size() == size_t{point < cell.size()}) return {};

  Digits digits = 0;
  const auto append = [&](int digit) {
    if (digits >= limit / 10) return false;
    digits = 10 * digits + digit;
    return true;
  };
  int64_t wanted = static_cast<int64_t>(point) + *exponent + scale;
  for (size_t at = 0; at < cell.size(); ++at) {
    if (at == point) continue;
    if (!text::is_digit(cell[at]) || (wanted > 0 && !append(cell[at] - '0'))) return {};
    if (wanted-- == 0) digits += cell[at] >= '5';
  }
  for (; wanted > 0; --wanted) {
    if (!append(0)) return {};
  }
  if (digits >= limit) return {};
  return negative ? -digits : digits;
}

/// A missing cell for text that it cannot read.
Array parse_decimals(Arguments in, const Spec& call) {
  expect(in[0].type == Type::Text, "text");
  const int scale = figure(call["scale"]);
  const Digits limit = decimal::power_of_ten(figure(call["precision"]));
  TextBuilder out(in[0].length, sizeof(decimal::Bytes) * in[0].length);
  for (int64_t i = 0; i < in[0].length; ++i) {
    const auto digits = parse_decimal(text::trimmed(in[0].text(i)), scale, limit);
    if (digits && in[0].is_valid(i))
      out.append({decimal::encode(*digits).data(), sizeof(decimal::Bytes)});
    else
      out.append_missing();
  }
  return std::move(out).finish();
}

}  // namespace

std::span<const Function> decimal_functions() {
  static constexpr Function kFunctions[] = {
      {"printDecimal", 1, Function::Takes::Columns, print_decimals},
      {"decimalAsFloat", 1, Function::Takes::Columns, decimals_as_floats},
      {"parseDecimal", 1, Function::Takes::Columns, parse_decimals},
  };
  return kFunctions;
}

}  // namespace sunbear
