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
  const FewDecimals digits = FewDecimals::of(value);
  if (digits.whole != FewDecimals::kOther) return digits.print(out, std::signbit(value));
  if (std::isnan(value)) return print(out, "nan");
  *out = '-';
  return print_shortest(out + std::signbit(value), std::abs(value), 1e16);
}

char* print_float(char* out, float value) {
  if (std::isnan(value)) return print(out, "nan");
  *out = '-';
  // NumPy's limit for float32, above which the last digits would be made up.
  return print_shortest(out + std::signbit(value), std::abs(value), 1e6);
}

}  // namespace sunbear::text
