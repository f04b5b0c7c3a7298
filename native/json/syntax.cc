#include "json/syntax.h"

#include <charconv>

namespace sunbear::json {
namespace {

constexpr std::string_view kEscapes = "\"\\/bfnrt";
constexpr std::string_view kEscaped = "\"\\/\b\f\n\r\t";

/// Four hex digits; or -1.
int code_unit(const char* at) {
  uint16_t unit = 0;
  return std::from_chars(at, at + 4, unit, 16).ptr == at + 4 ? unit : -1;
}

char* print_utf8(char* out, uint32_t code) {
  const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  *out++ = static_cast<char>(more == 0 ? code : 0xff80 >> more | code >> 6 * more);
  for (int i = more - 1; i >= 0; --i) *out++ = static_cast<char>(0x80 | (code >> 6 * i & 0x3f));
  return out;
}

}  // namespace

void fault(const char* at, const char* expected) { throw Fault{at, expected}; }

const char* skip_escape(const char* at) {
  if (*at != '\\') fault(at, "a closing quote, or an escape such as \\n");
  if (kEscapes.find(at[1]) != kEscapes.npos) return at + 2;
  if (at[1] != 'u') fault(at + 1, "one of \"\\/bfnrtu after a backslash");
  if (code_unit(at + 2) < 0) fault(at + 2, "four hex digits");
  return at + 6;
}

const char* skip_word(const char* at) {
  for (const std::string_view word : {"null", "true", "false", "NaN", "Infinity"}) {
    if (std::string_view(at, word.size()) == word) return at + word.size();
  }
  fault(at, "a value");
}

char* unescape(std::string_view inside, char* out) {
  for (const char *at = inside.data(), *end = at + inside.size(); at < end;) {
    if (*at != '\\') {
      *out++ = *at++;
    } else if (at[1] != 'u') {
      *out++ = kEscaped[kEscapes.find(at[1])];
      at += 2;
    } else {
      int code = code_unit(at + 2);
      at += 6;
      if (code >> 10 == 0x36 && at[0] == '\\' && at[1] == 'u' && code_unit(at + 2) >> 10 == 0x37) {
        code = 0x10000 + ((code & 0x3ff) << 10 | (code_unit(at + 2) & 0x3ff));
        at += 6;
      }
      out = print_utf8(out, code >> 11 == 0x1b ? 0xfffd : code);
    }
  }
  return out;
}

const char* Syntax::skip_nested(const char* at, int depth) const {
  static_assert(kDeepest == 256);
  if (depth == kDeepest) fault(at, "at most 256 levels of nesting");
  const char closer = *at == '[' ? ']' : '}';
  bool escaped = false;
  at = skip_space(at + 1);
  for (bool first = true; *at != closer; first = false) {
    if (!first) at = skip_comma(at, closer);
    if (closer == '}') at = skip_colon(skip_key(at, escaped));
    at = skip_space(skip_value(at, escaped, depth + 1));
  }
  return at + 1;
}

}  // namespace sunbear::json
