#include "csv/morsel.h"

#include <algorithm>
#include <cstring>

#include "text/parse_number.h"
#include "text/utf8.h"

namespace sunbear::csv {
namespace {

/// Positions within a morsel take 32 bits.
constexpr int64_t kMostBytes = int64_t{1} << 30;

/// Where the quotes end, in what follows an opening one; `npos` if they do not.
size_t find_closing(std::string_view rest) {
  size_t at = rest.find(kQuote);
  while (at != rest.npos && rest.substr(at + 1).starts_with(kQuote)) at = rest.find(kQuote, at + 2);
  return at;
}

/// Undoes in place the quotes of a field that starts with one. What follows them is kept as it is.
std::string_view unquoted(char* field, size_t size) {
  const std::string_view rest(field + 1, size - 1);
  const size_t first = std::min(rest.find(kQuote), rest.size());
  if (first + 1 >= rest.size()) return rest.substr(0, first);
  const size_t closing = find_closing(rest);
  char* out = field + 1 + first;
  for (size_t at = first; at < rest.size(); ++at) {
    if (at == closing) continue;
    at += at < closing && rest[at] == kQuote && at + 1 < rest.size();
    *out++ = rest[at];
  }
  return {field + 1, out};
}

/// Whether a field's quotes span lines and then end in the middle of it. The quote that seems to
/// close it is then the opening one of a later row, and the rows between would be lost.
bool swallows_rows(std::string_view field) {
  if (!field.starts_with(kQuote)) return false;
  const size_t closing = std::min(find_closing(field.substr(1)), field.size() - 2) + 1;
  return !text::trimmed(field.substr(closing + 1)).empty() && field.find_first_of("\r\n") < closing;
}

constexpr char kUnclosed[] =
    "a quote opens a field and never closes. Close it, and write a quote within a quoted field "
    "twice.";

}  // namespace

Morsel::Morsel(const Input& input, const Layout& layout, int64_t begin, int64_t stop)
    : input_(input), layout_(layout), begin_(begin), stop_(stop) {
  load(stop + (stop - begin) / 64 + 256);
}

void Morsel::load(int64_t stop) {
  const int64_t size = std::min(stop, layout_.end) - begin_;
  Buffer larger = Buffer::allocate(size + 2);
  if (size_ > 0) std::memcpy(larger.as<char>(), text(), size_);
  input_.read(begin_ + size_, size - size_, larger.as<char>() + size_);
  text_ = std::move(larger);
  size_ = size;
  std::memset(text() + size_, 0, 2 + Buffer::kPadding);
  text()[size_] = '\n';
  ends_ = Buffer::of<uint32_t>(size_ + 2 + 64);
}

void Morsel::split_on_guess() {
  const std::string_view loaded(text(), size_);
  try_split(begin_ + guess_line_start(loaded, layout_.dialect.separator));
}

void Morsel::split(int64_t start) {
  while (start_ != start && !try_split(start)) {
    if (size_ >= kMostBytes) {
      input_.reject(
          begin_ + ends()[tokens_.fields - 1] + 1,
          "a row runs on for over 1 GB. Look for a quote that opens here and never closes.");
    }
    load(begin_ + 2 * size_);
  }
}

/// False if more bytes are needed.
bool Morsel::try_split(int64_t start) {
  start_.reset();
  tokens_ = {.finished = true};
  ends()[-1] = start - begin_ - 1;
  if (start < stop_) {
    // The last line needs no end of its own. Elsewhere, a CR is judged by the byte after it.
    const int64_t usable = has_all_the_rest() && !layout_.partial ? size_ + 1 : size_ - 1;
    tokens_ = tokenize(text(), start - begin_, std::min(stop_ - begin_ - 1, usable), usable,
                       layout_.dialect, ends());
    if (!tokens_.finished && !has_all_the_rest()) return false;
  }
  start_ = start;
  next_start_ = start >= stop_     ? start
                : tokens_.finished ? begin_ + ends()[tokens_.fields - 1] + 1
                                   : layout_.end;
  listed_.clear();
  skipped_.clear();
  overlong_.reset();
  if (is_regular())
    rows_ = tokens_.lines;
  else
    list_rows();
  return true;
}

bool Morsel::is_regular() const {
  // With one column, a blank line would pass for a row.
  const int64_t columns = layout_.columns;
  if (columns == 1 || tokens_.fields != tokens_.lines * columns) return false;
  bool regular = true;
  for (int64_t last = columns - 1; last < tokens_.fields; last += columns)
    regular &= ends_line(last);
  return regular;
}

void Morsel::list_rows() {
  listed_.reserve(tokens_.lines);
  for (int64_t first = 0, last = 0; last < tokens_.fields; ++last) {
    if (!ends_line(last)) continue;
    bool overlong = false;
    for (int64_t extra = first + layout_.columns; extra <= last; ++extra) {
      const std::string_view value = text::trimmed(field(extra));
      overlong |= !value.empty() && value != "\"\"";
    }
    const bool blank = last == first && text::trimmed(field(first)).empty();
    if (overlong && layout_.skips_overlong) {
      skipped_.push_back({std::ssize(listed_), begin_ + (field(first).data() - text())});
    } else if (!blank) {
      if (overlong && !overlong_) overlong_ = listed_.size();
      listed_.push_back({static_cast<uint32_t>(first), static_cast<uint32_t>(last + 1 - first)});
    }
    first = last + 1;
  }
  rows_ = listed_.size();
}

std::string_view Morsel::field(int64_t index) const {
  const uint32_t begin = ends()[index - 1] + 1;
  const uint32_t end = ends()[index];
  return {text() + begin, end - begin - (end > begin && text()[end - 1] == '\r')};
}

Morsel::Row Morsel::row(int64_t index) const {
  if (!listed_.empty()) return listed_[index];
  return {static_cast<uint32_t>(index * layout_.columns), static_cast<uint32_t>(layout_.columns)};
}

void Morsel::check(int64_t wanted) const {
  const int64_t sound = std::min({rows_, wanted, overlong_.value_or(rows_) + 1});
  for (int64_t r = 0; tokens_.has_loose_quotes && r < sound; ++r) {
    for (uint32_t j = 0; j < row(r).count; ++j) {
      std::string_view value = field(row(r).first + j);
      value.remove_prefix(layout_.dialect.spaced && j > 0 && value.starts_with(' '));
      if (swallows_rows(value)) input_.reject(begin_ + (value.data() - text()), kUnclosed);
    }
  }
  if (overlong_ && *overlong_ < wanted) {
    const Row bad = row(*overlong_);
    input_.reject(
        begin_ + (field(bad.first).data() - text()),
        "expected " + std::to_string(layout_.columns) +
            (layout_.columns == 1 ? " field" : " fields") + ", found " + std::to_string(bad.count) +
            ". Quote a field that holds the separator, or pass { sep } or { onBadLines: 'skip' }.");
  }
  if (!tokens_.finished && !layout_.partial && rows_ < wanted) {
    input_.reject(begin_ + static_cast<uint32_t>(ends()[tokens_.fields - 1] + 1), kUnclosed);
  }
}

std::optional<int64_t> Morsel::find_foreign_byte(int64_t count) const {
  if (tokens_.is_ascii || count == 0) return {};
  const Row last = row(count - 1);
  const std::string_view all(field(0).data(), text() + ends()[last.first + last.count - 1]);
  const size_t valid = text::valid_utf8_prefix(all);
  return valid == all.size() ? std::nullopt : std::optional<int64_t>(*start_ + valid);
}

void Morsel::prefetch(int64_t first, int64_t count) const {
  if (count == 0 || first + count >= rows_) return;
  const uint32_t* from = ends() + row(first).first;
  const uint32_t* to = ends() + row(first + count).first;
  for (const uint32_t* end = from; end < to; end += 16) __builtin_prefetch(end);
  for (uint32_t at = *from; at < *to; at += 64) __builtin_prefetch(text() + at);
}

void Morsel::cells(int64_t column, int64_t first, std::span<std::string_view> out) {
  const int64_t columns = layout_.columns;
  char* const bytes = text();
  if (!listed_.empty()) {
    const Row* row = &listed_[first];
    for (std::string_view& cell : out) {
      cell = column < row->count ? field(row->first + column) : std::string_view(bytes, 0);
      ++row;
    }
  } else {
    const uint32_t* end = ends() + first * columns + column;
    for (std::string_view& cell : out) {
      const uint32_t begin = end[-1] + 1;
      cell = {bytes + begin, end[0] - begin};
      end += columns;
    }
    if (column == columns - 1) {
      // A separator precedes the cell, so an empty one has a byte before it too.
      for (std::string_view& cell : out)
        cell.remove_suffix(*(cell.data() + cell.size() - 1) == '\r');
    }
  }
  if (layout_.dialect.spaced && column > 0) {
    for (std::string_view& cell : out) cell.remove_prefix(cell.starts_with(' '));
  }
  if (tokens_.has_doubled_quotes || tokens_.has_loose_quotes) {
    for (std::string_view& cell : out) {
      if (cell.starts_with(kQuote)) cell = unquoted(bytes + (cell.data() - bytes), cell.size());
    }
  } else if (tokens_.has_quotes) {
    for (std::string_view& cell : out) {
      const size_t quoted = (cell.size() > 1) & (*cell.data() == kQuote);
      cell = {cell.data() + quoted, cell.size() - 2 * quoted};
    }
  }
}

}  // namespace sunbear::csv
