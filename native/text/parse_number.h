#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

/// Numbers and booleans from text. Each parser takes the whole text, with no space around it, reads
/// no byte outside it, and gives nothing if it is not of that form.
namespace sunbear::text {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Without the spaces and tabs at either end.
constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && (text.front() == ' ' || text.front() == '\t')) text.remove_prefix(1);
  while (!text.empty() && (text.back() == ' ' || text.back() == '\t')) text.remove_suffix(1);
  return text;
}

/// Removes a leading `+` or `-`, and says whether it was a minus.
constexpr bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

/// Digits alone.
inline std::optional<uint64_t> parse_digits(std::string_view text) {
  if (text.empty()) return {};
  uint64_t value = 0;
  for (const char c : text) {
    if (!is_digit(c) || __builtin_mul_overflow(value, 10, &value) ||
        __builtin_add_overflow(value, c - '0', &value)) {
      return {};
    }
  }
  return value;
}

inline std::optional<int64_t> parse_int64(std::string_view text) {
  const bool negative = take_sign(text);
  const std::optional<uint64_t> size = parse_digits(text);
  if (!size || *size > uint64_t{std::numeric_limits<int64_t>::max()} + negative) return {};
  return static_cast<int64_t>(negative ? 0 - *size : *size);
}

inline std::optional<uint64_t> parse_uint64(std::string_view text) {
  const bool negative = take_sign(text);
  const std::optional<uint64_t> size = parse_digits(text);
  return negative && size != 0 ? std::nullopt : size;
}

/// The powers of ten that a double holds exactly.
inline constexpr double kPowersOfTen[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                          1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                          1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/// `parse_double` for any unsigned text.
std::optional<double> parse_magnitude(std::string_view text);

/// `parse_magnitude` for up to 16 characters, and faster for plain digits and a point.
inline std::optional<double> parse_short_magnitude(std::string_view text) {
  // Up to 15 digits are exact in a double, so one division rounds correctly (Clinger, 1990).
  uint64_t digits = 0;
  size_t at = 0;
  const auto take_digits = [&] {
    const size_t first = at;
    for (; at < text.size() && is_digit(text[at]); ++at) digits = 10 * digits + (text[at] - '0');
    return at - first;
  };
  const size_t whole = take_digits();
  if (at < text.size() && text[at] == '.') ++at;
  const size_t decimals = take_digits();
  const bool exact = at == text.size() && whole + decimals > 0 && whole + decimals <= 15;
  return exact ? static_cast<double>(digits) / kPowersOfTen[decimals] : parse_magnitude(text);
}

/// The nearest double. Takes an exponent, and `inf`, `infinity` and `nan` in any case.
inline std::optional<double> parse_double(std::string_view text) {
  const double sign = take_sign(text) ? -1 : 1;
  const std::optional<double> size =
      text.size() <= 16 ? parse_short_magnitude(text) : parse_magnitude(text);
  return size ? std::optional(sign * *size) : std::nullopt;
}

/// `true`, `True` or `TRUE`, and the same for false.
inline std::optional<bool> parse_bool(std::string_view text) {
  if (text == "True" || text == "true" || text == "TRUE") return true;
  if (text == "False" || text == "false" || text == "FALSE") return false;
  return {};
}

}  // namespace sunbear::text
