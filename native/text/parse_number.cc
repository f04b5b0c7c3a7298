#include "text/parse_number.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <string>

namespace sunbear::text {
namespace {

bool spells(std::string_view text, std::string_view lower_case) {
  return std::ranges::equal(text, lower_case, [](char a, char b) { return (a | 0x20) == b; });
}

}  // namespace

std::optional<double> parse_magnitude(std::string_view text) {
  if (text.empty()) return {};
  if (!is_digit(text[0]) && text[0] != '.') {
    if (spells(text, "inf") || spells(text, "infinity")) {
      return std::numeric_limits<double>::infinity();
    }
    if (spells(text, "nan")) return std::numeric_limits<double>::quiet_NaN();
    return {};
  }
#ifdef __cpp_lib_to_chars
  double value;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (end != text.data() + text.size()) return {};
  if (error == std::errc{}) return value;
#endif
  // For a value out of range, which is infinity or zero, and for libraries with no `from_chars`.
  if (text.find_first_not_of("0123456789.eE+-") != text.npos) return {};
  const std::string copy(text);
  char* stop;
  const double nearest = std::strtod(copy.c_str(), &stop);
  return *stop == '\0' ? std::optional(nearest) : std::nullopt;
}

}  // namespace sunbear::text
