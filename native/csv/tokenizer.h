#pragma once

#include <cstdint>
#include <string_view>

/// Finds where fields end. A quote opens a field only as its first character, and a doubled quote
/// stands for one. A line ends at LF, or at a CR that no LF follows.
namespace sunbear::csv {

constexpr char kQuote = '"';

struct Dialect {
  char separator;
  /// One space after a separator is not data.
  bool spaced;
};

struct Tokens {
  /// The number of fields, and of those that end a line.
  int64_t fields = 0;
  int64_t lines = 0;
  /// False if the text ran out first. Fields after the last whole line are still counted.
  bool finished = false;
  bool has_quotes = false;
  /// Some field may have a doubled quote.
  bool has_doubled_quotes = false;
  /// Some field may go on after its closing quote.
  bool has_loose_quotes = false;
  /// It may be false because of a few bytes after the last line.
  bool is_ascii = true;
};

/// Writes to `ends` the position of the separator or line end after each field, from `begin`, where
/// a line starts, up to the first line end at or after `last`.
///
/// Only ends before `size` count. `text` may be read, and `ends` written, 64 places beyond that.
Tokens tokenize(const char* text, uint32_t begin, uint32_t last, uint32_t size, Dialect dialect,
                uint32_t* ends);

/// The likely start of the second line of some text that begins anywhere, perhaps within quotes.
/// It is `text.size()` if there seems to be none.
size_t guess_line_start(std::string_view text, char separator);

}  // namespace sunbear::csv
