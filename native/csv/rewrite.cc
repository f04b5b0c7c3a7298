// Unusual dialects, and fixed-width text, are rewritten as plain CSV, so that the tokenizer pays
// nothing for them. A line that is dropped stays as a blank one, and errors keep their numbers.
#include <algorithm>
#include <array>
#include <unordered_set>

#include "core/text_builder.h"
#include "csv/csv.h"
#include "csv/tokenizer.h"
#include "io/input.h"
#include "text/parse_number.h"

namespace sunbear {
namespace csv {
namespace {

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

/// A byte's value, or one that no byte has.
int optional_byte(const Spec& spec) {
  if (spec.is_null()) return -1;
  expect(spec.text().size() == 1, "one character");
  return spec.text()[0] & 0x7f;
}

std::string_view without_last_lines(std::string_view text, int64_t count) {
  for (; count > 0 && !text.empty(); --count) {
    text.remove_suffix(text.ends_with("\r\n") ? 2 : is_line_end(text.back()));
    text = text.substr(0, text.find_last_of("\r\n") + 1);
  }
  return text;
}

/// Where to part two fields, in the gap that other lines have between them. A value may be wider
/// than those were: it is never cut, and goes to the field that it starts in or reaches.
size_t cut_between(std::string_view line, size_t gap, size_t next) {
  if (next == 0 || next == line.size() || is_blank(line[next])) return next;
  const size_t word = line.find_last_of(" \t", next) + 1;
  return word >= gap ? word : std::min(line.find_first_of(" \t", next), line.size());
}

class Rewriter {
 public:
  Rewriter(const Spec& spec, std::string_view text)
      : rest_(without_last_lines(text, spec["skipFooter"].count())),
        out_(1, text.size() + text.size() / 16),
        separator_(optional_byte(spec["separator"])),
        quote_(optional_byte(spec["quote"])),
        escape_(optional_byte(spec["escape"])),
        comment_(optional_byte(spec["comment"])),
        padded_(spec["padded"].flag()),
        inferred_(spec["inferred"].flag()),
        first_line_(spec["skipLines"].count()) {
    for (const Spec& row : spec["skipRows"].list()) skipped_.insert(row.count());
    for (const Spec& span : spec["spans"].list()) {
      expect(span.list().size() == 2, "a start and a stop");
      spans_.emplace_back(span.list()[0].count(), span.list()[1].count());
    }
    for (const Spec& mark : spec["marks"].list()) {
      expect(!marks_.emplace_back(mark.text()).empty(), "a separator");
      stops_[static_cast<uint8_t>(mark.text()[0])] = true;
    }
    for (const int stop : {int{'\n'}, int{'\r'}, escape_, comment_}) {
      if (stop >= 0) stops_[stop] = true;
    }
    if (marks_.empty()) stops_[' '] = stops_['\t'] = true;
    for (const int special : {int{'\n'}, int{'\r'}, int{kQuote}, quote_, escape_, comment_}) {
      if (special >= 0) specials_[special] = true;
    }
    keeps_marks_ = !padded_ && marks_.size() == 1 && marks_[0] == std::string(1, separator_);
  }

  Array run(const Context& context) && {
    if (rest_.starts_with("\xef\xbb\xbf")) rest_.remove_prefix(3);
    for (int64_t row = 0; !rest_.empty(); ++row) {
      if (row % context.chunk_rows == 0) context.check_cancelled();
      dropping_ = !skipped_.empty() && skipped_.contains(row);
      if (row >= first_line_) spans_.empty() ? copy_fields() : cut_fields();
      take_line();
      if (rest_.empty()) break;
      rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
      out_.write("\n");
    }
    out_.end_cell();
    const Array text = std::move(out_).finish();
    return {.type = Type::UInt8, .length = std::ssize(text.plain_text(0)), .values = text.bytes};
  }

 private:
  std::string_view take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_line() {
    return take(std::ranges::find_if(rest_, is_line_end) - rest_.begin());
  }
  void skip_blanks() { take(std::ranges::find_if_not(rest_, is_blank) - rest_.begin()); }
  bool is_next(int byte) const { return !rest_.empty() && static_cast<uint8_t>(rest_[0]) == byte; }
  bool is_row_over() const { return rest_.empty() || is_line_end(rest_[0]) || is_next(comment_); }

  /// Of a row that is dropped, only the line ends are kept.
  void put(char c) {
    if (dropping_ && !is_line_end(c)) return;
    *out_.reserve(1) = c;
    out_.advance(1);
  }

  void put_quoted(char c) {
    if (c == kQuote) put(c);
    put(c);
  }

  void put_value(std::string_view value) {
    if (dropping_) return;
    const auto is_special = [&](char c) { return c == separator_ || is_line_end(c); };
    if (!value.starts_with(kQuote) && std::ranges::none_of(value, is_special))
      return out_.write(value);
    put(kQuote);
    for (const char c : value) put_quoted(c);
    put(kQuote);
  }

  /// The size of the separator that comes next, or 0.
  size_t mark_size() const {
    if (marks_.empty()) return is_blank(rest_[0]);
    for (const std::string_view mark : marks_) {
      if (rest_.starts_with(mark)) return mark.size();
    }
    return 0;
  }

  /// Quotes that never close stay open, for the reader to refuse.
  void copy_quoted() {
    take(1);
    put(kQuote);
    while (!rest_.empty()) {
      if (is_next(quote_)) {
        take(1);
        if (!is_next(quote_)) return put(kQuote);
      } else if (is_next(escape_) && rest_.size() > 1) {
        take(1);
      }
      put_quoted(take(1)[0]);
    }
  }

  /// Up to the separator or the end of the row, with its escapes undone.
  std::string_view take_unquoted() {
    scratch_.clear();
    for (;;) {
      const auto stops = [&](uint8_t c) { return stops_[c]; };
      const std::string_view run = take(std::ranges::find_if(rest_, stops) - rest_.begin());
      if (is_row_over() || mark_size() > 0) return scratch_.empty() ? run : scratch_.append(run);
      if (is_next(escape_) && rest_.size() > 1) take(1);
      scratch_.append(run).append(take(1));
    }
  }

  /// Most rows have nothing to rewrite, but perhaps a comment to drop.
  bool copy_plain_row() {
    if (!keeps_marks_ || dropping_) return false;
    const auto end = std::ranges::find_if(rest_, [&](uint8_t c) { return specials_[c]; });
    if (end != rest_.end() && !is_line_end(*end) && *end != comment_) return false;
    out_.write(take(end - rest_.begin()));
    return true;
  }

  void copy_fields() {
    if (copy_plain_row()) return;
    for (bool first = true;; first = false) {
      if (padded_) skip_blanks();
      if (!first && rest_.size() > 1 && rest_[0] == ' ' && rest_[1] == quote_ && mark_size() == 0)
        put(take(1)[0]);
      const bool quoted = is_next(quote_);
      if (quoted) copy_quoted();
      const std::string_view value = padded_ ? text::trimmed(take_unquoted()) : take_unquoted();
      if (!quoted) put_value(value);
      if (quoted && !dropping_) out_.write(value);

      if (is_row_over()) return;
      const std::string_view mark = take(mark_size());
      if (marks_.empty()) skip_blanks();
      if (marks_.empty() && is_row_over()) return;
      put(separator_ < 0 ? mark[0] : static_cast<char>(separator_));
    }
  }

  void cut_fields() {
    std::string_view line = take_line();
    if (comment_ >= 0) line = line.substr(0, line.find(static_cast<char>(comment_)));
    if (text::trimmed(line).empty()) return;
    starts_.clear();
    for (size_t at = 0; at < line.size(); ++at) {
      if ((line[at] & 0xc0) != 0x80) starts_.push_back(at);
    }
    const auto offset = [&](size_t place) {
      return place < starts_.size() ? starts_[place] : line.size();
    };
    size_t begin = 0;
    for (size_t j = 0; j < spans_.size(); ++j) {
      size_t end = offset(spans_[j].second);
      if (!inferred_)
        begin = offset(spans_[j].first);
      else
        end = j + 1 < spans_.size() ? cut_between(line, end, offset(spans_[j + 1].first))
                                    : line.size();
      end = std::max(begin, end);
      if (j > 0) put(static_cast<char>(separator_));
      put_value(text::trimmed(line.substr(begin, end - begin)));
      begin = end;
    }
  }

  std::string_view rest_;
  TextBuilder out_;
  /// What is written between fields; with none, the mark that was there.
  const int separator_;
  const int quote_;
  const int escape_;
  const int comment_;
  const bool padded_;
  const bool inferred_;
  const int64_t first_line_;
  /// What parts fields in the input; with none, any run of blanks.
  std::vector<std::string_view> marks_;
  /// The bytes that may end an unquoted field.
  std::array<bool, 256> stops_{};
  /// A row that has none of these bytes is plain already, if its marks are kept.
  std::array<bool, 256> specials_{};
  bool keeps_marks_;
  std::unordered_set<int64_t> skipped_;
  std::vector<std::pair<size_t, size_t>> spans_;
  bool dropping_ = false;
  std::string scratch_;
  std::vector<size_t> starts_;
};

/// One morsel, whose one column is the bytes of the plain CSV.
class RewriteSource final : public Source {
 public:
  RewriteSource(const Spec& spec, const Inputs& inputs, const Context& context)
      : spec_(spec), input_(spec, inputs), context_(context) {}

  int64_t morsels() const override { return 1; }

  Batch read(int64_t) override {
    const Buffer text = Buffer::allocate(input_.size());
    input_.read(0, input_.size(), text.as<char>());
    const Array bytes =
        Rewriter(spec_, {text.as<char>(), static_cast<size_t>(input_.size())}).run(context_);
    return {0, bytes.length, {bytes}};
  }

 private:
  const Spec& spec_;
  const Input input_;
  const Context& context_;
};

}  // namespace
}  // namespace csv

std::unique_ptr<Source> open_rewritten(const Spec& spec, const Inputs& inputs,
                                       const Context& context) {
  return std::make_unique<csv::RewriteSource>(spec, inputs, context);
}

}  // namespace sunbear
