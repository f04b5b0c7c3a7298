#include "csv/tokenizer.h"

#include <utility>

#include "csv/block_masks.h"

namespace sunbear::csv {
namespace {

/// Which bytes of each block are within quotes, given the blocks before.
class Quoting {
 public:
  /// `may_open` has the bytes that would be first in a field.
  template <class Level>
  uint64_t inside(Level level, uint64_t quotes, uint64_t may_open) {
    if (quotes == 0) {
      after_closing_ = std::exchange(just_closed_, 0);
      return open_;
    }
    for (;;) {
      const uint64_t inside = prefix_xor(level, quotes) ^ open_;
      // A quote that follows a closing one is the second of a pair. Any other that opens in the
      // middle of a field is an ordinary character, and the parity after it was wrong.
      const uint64_t stray = quotes & inside & ~(may_open | quotes << 1 | just_closed_);
      if (stray == 0) [[likely]] {
        open_ = static_cast<int64_t>(inside) >> 63;
        const uint64_t closing = quotes & ~inside;
        after_closing_ = closing << 1 | std::exchange(just_closed_, closing >> 63);
        return inside;
      }
      quotes ^= stray & -stray;
    }
  }

  /// The bytes of the last block that follow a closing quote.
  uint64_t after_closing() const { return after_closing_; }

 private:
  /// All bits, or none.
  uint64_t open_ = 0;
  uint64_t just_closed_ = 0;
  uint64_t after_closing_ = 0;
};

/// Whether `text` starts within quotes, by the first quote that plainly opens or closes a field.
bool seems_quoted(std::string_view text, char separator) {
  const auto is_ordinary = [=](char c) {
    return c != separator && c != '\n' && c != '\r' && c != kQuote;
  };
  bool odd = text.starts_with(kQuote);
  for (size_t at = text.find(kQuote, 1); at < text.size() - 1; at = text.find(kQuote, at + 1)) {
    const char before = text[at - 1];
    const char after = text[at + 1];
    if (before != kQuote && after != kQuote && is_ordinary(before) != is_ordinary(after)) {
      return is_ordinary(before) != odd;
    }
    odd = !odd;
  }
  return false;
}

}  // namespace

Tokens tokenize(const char* text, uint32_t begin, uint32_t last, uint32_t size, Dialect dialect,
                uint32_t* ends) {
  return simd::vectorized([=](auto level) {
    Quoting quoting;
    uint32_t* out = ends;
    int64_t lines = 0;
    uint64_t any_quotes = 0;
    uint64_t any_doubled = 0;
    uint64_t any_loose = 0;
    uint64_t any_high = 0;
    uint64_t after_end = 1;
    uint64_t after_separator = 0;
    bool finished = false;

    for (uint32_t at = begin; at < size && !finished; at += 64) {
      const char* block = text + at;
      const uint64_t quotes = bytes_equal(level, block, kQuote);
      const uint64_t separators = bytes_equal(level, block, dialect.separator);
      uint64_t line_ends = bytes_equal(level, block, '\n');
      const uint64_t returns = bytes_equal(level, block, '\r');
      if (returns) line_ends |= returns & ~bytes_equal(level, block + 1, '\n');
      any_quotes |= quotes;
      any_high |= high_bits(level, block);

      uint64_t before_field = separators | line_ends;
      if (dialect.spaced) [[unlikely]] {
        before_field |= (separators << 1 | after_separator) & bytes_equal(level, block, ' ');
        after_separator = separators >> 63;
      }
      uint64_t counted = ~quoting.inside(level, quotes, before_field << 1 | after_end);
      after_end = before_field >> 63;
      any_doubled |= quoting.after_closing() & quotes;
      any_loose |= quoting.after_closing() & ~(separators | line_ends | returns | quotes);

      if (at + 64 > last) [[unlikely]] {
        counted &= bits::lowest(size - at);
        const uint64_t late = line_ends & counted & ~bits::lowest(last > at ? last - at : 0);
        counted &= late ^ (late - 1);
        finished = late != 0;
      }
      lines += std::popcount(line_ends & counted);
      out = append_positions(level, out, at, (separators | line_ends) & counted);
    }
    return Tokens{out - ends,       lines,          finished,     any_quotes != 0,
                  any_doubled != 0, any_loose != 0, any_high == 0};
  });
}

size_t guess_line_start(std::string_view text, char separator) {
  constexpr size_t kLookAhead = 16 << 10;
  bool quoted = !text.empty() && seems_quoted(text.substr(0, kLookAhead), separator);
  for (size_t at = 0; at + 1 < text.size(); ++at) {
    quoted ^= text[at] == kQuote;
    if (!quoted && (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n'))) return at + 1;
  }
  return text.size();
}

}  // namespace sunbear::csv
