#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "csv/shortcuts.h"

/// JSON's grammar, and the `NaN` and `Infinity` that Python writes. A function takes the first byte
/// of something and gives the byte after it. The text ends in a NUL, and 64 more bytes may be read.
namespace sunbear::json {

/// The most arrays and objects that one cell may have inside each other.
constexpr int kDeepest = 256;

/// Thrown where the text breaks the grammar.
struct Fault {
  const char* at;
  const char* expected;
};

[[noreturn]] void fault(const char* at, const char* expected);

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }

/// From the backslash.
const char* skip_escape(const char* at);

/// `true`, `false`, `null`, `NaN` or `Infinity`.
const char* skip_word(const char* at);

/// Writes what the inside of a well-formed string stands for, which is never longer, so `out` may
/// be where it starts. Half a surrogate pair becomes U+FFFD.
char* unescape(std::string_view inside, char* out);

/// Sets `escaped` if the string has a backslash.
inline const char* skip_string(const char* at, bool& escaped) {
  using csv::shortcut::kEachByte;
  for (++at;;) {
    // Subtracting sets a byte's high bit if it was less; what it borrows spoils only later bytes.
    const uint64_t word = csv::shortcut::load(at);
    const uint64_t quote_or_control = (word ^ 0x02 * kEachByte) - 0x21 * kEachByte;
    const uint64_t backslash = (word ^ '\\' * kEachByte) - kEachByte;
    const uint64_t stops = (quote_or_control | backslash) & ~word & 0x80 * kEachByte;
    if (stops == 0) {
      at += 8;
      continue;
    }
    at += std::countr_zero(stops) / 8;
    if (*at == '"') [[likely]]
      return at + 1;
    at = skip_escape(at);
    escaped = true;
  }
}

/// One or more.
inline const char* skip_digits(const char* first) {
  using namespace csv::shortcut;
  const char* at = first;
  uint64_t others;
  while ((others = non_digits(load(at) ^ kZeros)) == 0) at += 8;
  at += std::countr_zero(others) / 8;
  if (at == first) fault(at, "a digit");
  return at;
}

inline const char* skip_number(const char* at) {
  if (*at == '-' && *++at == 'I') return skip_word(at);
  const char* end = skip_digits(at);
  if ((*at == '0') & (end - at > 1)) fault(at + 1, "no digit after a leading zero");
  if (*end == '.') end = skip_digits(end + 1);
  if ((*end | 0x20) == 'e') end = skip_digits(end + 1 + (end[1] == '+' || end[1] == '-'));
  return end;
}

struct Syntax {
  /// Whether line ends are white space, as they are not in JSON Lines.
  bool multiline;

  const char* skip_space(const char* at) const {
    if (*at > ' ') [[likely]]
      return at;
    while (*at == ' ' || *at == '\t' || (multiline && is_line_end(*at))) ++at;
    return at;
  }

  /// Sets `escaped` if the value is a string with a backslash.
  const char* skip_value(const char* at, bool& escaped, int depth = 0) const {
    if (*at == '"') return skip_string(at, escaped);
    if ((*at >= '0' && *at <= '9') | (*at == '-')) return skip_number(at);
    return *at == '[' || *at == '{' ? skip_nested(at, depth) : skip_word(at);
  }

  static const char* skip_key(const char* at, bool& escaped) {
    if (*at != '"') fault(at, "a key in double quotes");
    return skip_string(at, escaped);
  }

  /// From the end of a key to the start of its value.
  const char* skip_colon(const char* at) const {
    if (*(at = skip_space(at)) != ':') fault(at, "':'");
    return skip_space(at + 1);
  }

  /// From the comma that must be there, since `closer` is not, to the next item.
  const char* skip_comma(const char* at, char closer) const {
    if (*at != ',') fault(at, closer == ']' ? "',' or ']'" : "',' or '}'");
    return skip_space(at + 1);
  }

 private:
  const char* skip_nested(const char* at, int depth) const;
};

}  // namespace sunbear::json
