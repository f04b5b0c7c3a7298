#include "text/print_number.h"

#include <algorithm>
#include <cmath>

namespace sunbear::text {
namespace {

/// `size` is not negative. Sizes from 1e-4 up to `fixed_below` are written with no exponent.
template <class T>
char* print_shortest(char* out, T size, double fixed_below) {
  const bool fixed = size == 0 || (size >= 1e-4 && size < fixed_below);
  char* const limit = out + kNumberRoom - 1;
  if (!fixed) return std::to_chars(out, limit, size, std::chars_format::scientific).ptr;
  char* const end = std::to_chars(out, limit, size, std::chars_format::fixed).ptr;
  return std::find(out, end, '.') == end ? print(end, ".0") : end;
}

}  // namespace

char* print_float(char* out, double value) {
  if (std::isnan(value)) return print(out, "nan");
  *out = '-';
  out += std::signbit(value);
  const double size = std::abs(value);
  // Most data has few decimals. No two decimals of 15 digits are the same double, so one that reads
  // back as `size` is the shortest, once its last zeros are gone.
  if (size < 1e8 && (size >= 1e-4 || size == 0)) {
    const auto scaled = static_cast<int64_t>(size * 1e7 + 0.5);
    if (static_cast<double>(scaled) / 1e7 == size) {
      out = print_unsigned(out, scaled / 10'000'000);
      const uint64_t decimals = eight_digits(scaled % 10'000'000);
      print_digits(out, decimals, 8);
      *out = '.';
      return out + 8 - std::countl_zero(decimals | 0x100) / 8;
    }
  }
  return print_shortest(out, size, 1e16);
}

char* print_float(char* out, float value) {
  if (std::isnan(value)) return print(out, "nan");
  *out = '-';
  // NumPy's limit for float32, above which the last digits would be made up.
  return print_shortest(out + std::signbit(value), std::abs(value), 1e6);
}

}  // namespace sunbear::text
