#include "json/morsel.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "text/utf8.h"

namespace sunbear::json {
namespace {

/// Positions within a morsel take 31 bits.
constexpr int64_t kMostBytes = int64_t{1} << 30;

/// A fault this near the end of what is loaded may be only a word that is cut short.
constexpr int64_t kLongestWord = 16;

/// After so many wrong guesses, a morsel waits to be told.
constexpr int kMostGuesses = 256;

/// Makes room for `needed` items, and keeps the first `used`.
template <class T>
void make_room(Buffer& buffer, size_t& room, size_t used, size_t needed) {
  if (needed <= room) [[likely]]
    return;
  room = std::max(needed, 2 * room);
  Buffer larger = Buffer::of<T>(room);
  if (used > 0) std::memcpy(larger.as<T>(), buffer.as<T>(), used * sizeof(T));
  buffer = std::move(larger);
}

std::string describe(std::string_view rest) {
  if (rest.empty()) return "the end";
  if (is_line_end(rest[0])) return "a line end";
  const auto is_control = [](uint8_t c) { return c < ' ' || c == 0x7f; };
  rest = rest.substr(0, text::valid_utf8_prefix(rest.substr(0, 16)));
  const std::string shown(rest.begin(), std::ranges::find_if(rest, is_control));
  if (rest.empty()) return "bytes that are not UTF-8";
  return shown.empty() ? "a control character" : "`" + shown + "`";
}

}  // namespace

Morsel::Morsel(const Input& input, const Layout& layout, int64_t begin, int64_t stop)
    : input_(input),
      layout_(layout),
      syntax_{layout.framing != Framing::Lines},
      known_(layout.slots.size()),
      begin_(begin),
      stop_(stop),
      links_(1 + known_) {
  load(stop + (stop - begin) / 64 + 256);
}

void Morsel::load(int64_t stop) {
  const int64_t size = std::min({stop, layout_.end, begin_ + kMostBytes}) - begin_;
  Buffer larger = Buffer::allocate(size + 1);
  if (size_ > 0) std::memcpy(larger.as<char>(), text(), size_);
  input_.read(begin_ + size_, size - size_, larger.as<char>() + size_);
  text_ = std::move(larger);
  size_ = size;
  utf8_ = {0, -1};
  std::memset(text() + size_, 0, 1 + Buffer::kPadding);
}

void Morsel::split_on_guess() {
  const std::string_view range(text(), std::min(size_, stop_ - begin_));
  if (layout_.framing == Framing::Lines) {
    try_split(begin_ + std::min(range.find_first_of("\r\n"), range.size()));
    return;
  }
  // A comma within a row leads to a fault by the end of that row, and the search goes on from
  // there.
  const char opener = layout_.framing == Framing::Members ? '"'
                      : layout_.shape == Shape::Record    ? '{'
                      : layout_.shape == Shape::List      ? '['
                                                          : 0;
  int guesses = 0;
  for (size_t at = range.find(','); at != range.npos; at = range.find(',', at + 1)) {
    if (opener && *syntax_.skip_space(text() + at + 1) != opener) continue;
    if (!try_split(begin_ + at) || !fault_ || ++guesses == kMostGuesses) return;
    at = std::max<size_t>(at, fault_->at - text() - 1);
  }
}

void Morsel::split(int64_t start) {
  while (start_ != start && !try_split(start)) {
    if (size_ >= kMostBytes) input_.reject_at(next_start_, "a value runs on for over 1 GB.");
    load(begin_ + 2 * size_);
  }
}

/// False if more bytes are needed.
bool Morsel::try_split(int64_t start) {
  start_.reset();
  fault_.reset();
  foreign_.reset();
  rows_ = stray_count_ = 0;
  next_start_ = start;
  if (start < stop_) {
    const int64_t foreign = first_foreign(start);
    try {
      while (next_start_ < stop_) {
        const int64_t row = rows_;
        next_start_ = begin_ + (next_row(text() + (next_start_ - begin_)) - text());
        if (next_start_ > foreign && !foreign_) foreign_ = {row, foreign};
      }
    } catch (const Fault& fault) {
      const bool is_cut = fault.at + kLongestWord > text() + size_;
      if (is_cut && !has_all_the_rest()) return false;
      if (!is_cut || !layout_.partial) fault_ = fault;
      next_start_ = layout_.end;
    }
  }
  start_ = start;
  return true;
}

/// The offset of the first byte from `start` on that is not UTF-8, or else the end of what is
/// loaded.
int64_t Morsel::first_foreign(int64_t start) {
  if (start < utf8_.first || start > utf8_.second)
    utf8_ = {start, start + text::valid_utf8_prefix({text() + (start - begin_), text() + size_})};
  return utf8_.second;
}

bool Morsel::is_end(const char* at) const {
  return at == text() + size_ && has_all_the_rest() && !layout_.partial;
}

/// Reads the row after a separator, if there is one, and gives the next separator or the end.
const char* Morsel::next_row(const char* at) {
  const Framing framing = layout_.framing;
  if (framing == Framing::Lines) {
    at = syntax_.skip_space(at + is_line_end(*at));
    if (is_line_end(*at) || is_end(at)) return at;
    at = syntax_.skip_space(read_row(at));
    if (!is_line_end(*at) && !is_end(at)) fault(at, "the end of the line");
  } else if (framing == Framing::Whole) {
    at = close(read_row(syntax_.skip_space(at)));
  } else {
    const char closer = framing == Framing::Items ? ']' : '}';
    const bool is_first = *at != ',';
    at = syntax_.skip_space(at + 1);
    if (is_first && *at == closer) return close(at + 1);
    at = syntax_.skip_space(read_row(at));
    if (*at == closer)
      at = close(at + 1);
    else
      syntax_.skip_comma(at, closer);
  }
  ++rows_;
  return at;
}

const char* Morsel::close(const char* at) const {
  if (!is_end(at = syntax_.skip_space(at)))
    fault(at, "nothing more, unless { lines: true } is passed");
  return at;
}

const char* Morsel::read_row(const char* at) {
  Span* const row = new_row(at);
  if (layout_.framing == Framing::Members) {
    bool escaped = false;
    const char* end = Syntax::skip_key(at, escaped);
    row[layout_.label_slot] = span_of(at, end, escaped);
    at = syntax_.skip_colon(end);
  }
  if (layout_.shape == Shape::Cell) return read_cell(at, 0, row);
  if (*at == 'n') return skip_word(at);
  return layout_.shape == Shape::Record ? read_record(at, row) : read_list(at, row);
}

inline const char* Morsel::read_cell(const char* at, int32_t column, Span* row) {
  bool escaped = false;
  const char* end = syntax_.skip_value(at, escaped);
  if (column < known_) [[likely]]
    row[layout_.slots[column]] = span_of(at, end, escaped);
  else
    add_stray(column, span_of(at, end, escaped));
  return end;
}

inline bool Morsel::follows(const Link& link, const char* at) const {
  using csv::shortcut::load;
  if (((load(at) & link.masks[0]) ^ link.words[0]) |
      ((load(at + 8) & link.masks[1]) ^ link.words[1]))
    return false;
  return link.size <= 16 || (link.size <= text() + size_ - at &&
                             std::memcmp(at + 16, text() + link.begin + 16, link.size - 16) == 0);
}

[[gnu::flatten]] const char* Morsel::read_record(const char* at, Span* row) {
  if (*at != '{') fault(at, "an object");
  for (int32_t from = 0;;) {
    if (*at == '}' && from > 0) return at + 1;
    if (!follows(links_[from], at)) [[unlikely]] {
      const char* next = syntax_.skip_space(at + (from == 0));
      if (*next == '}') return next + 1;
      relink(from, at, from == 0 ? next : syntax_.skip_comma(next, '}'));
    }
    const Link& link = links_[from];
    from = link.column + 1;
    at = read_cell(syntax_.skip_space(at + link.size), link.column, row);
  }
}

/// Makes the link that starts at `at`, and has its key at `key`.
[[gnu::noinline]] void Morsel::relink(int32_t from, const char* at, const char* key) {
  using csv::shortcut::load;
  bool escaped = false;
  const char* end = Syntax::skip_key(key, escaped);
  std::string_view name(key + 1, end - 1);
  std::string plain(escaped ? name.size() : 0, '\0');
  if (escaped) name = {plain.data(), unescape(name, plain.data())};

  const int64_t size = syntax_.skip_colon(end) - at;
  const uint64_t first = bits::lowest(8 * size);
  const uint64_t second = bits::lowest(8 * std::max<int64_t>(size - 8, 0));
  const int32_t column = column_named(name, key);
  links_[from] = {{load(at) & first, load(at + 8) & second},
                  {first, second},
                  static_cast<uint32_t>(at - text()),
                  static_cast<uint32_t>(size),
                  column};
}

const char* Morsel::read_list(const char* at, Span* row) {
  if (*at != '[') fault(at, "an array");
  at = syntax_.skip_space(at + 1);
  for (int32_t column = 0; *at != ']'; ++column) {
    if (column > 0) at = syntax_.skip_comma(at, ']');
    if (column == known_ + std::ssize(new_keys_)) add_key(std::to_string(column), at);
    at = syntax_.skip_space(read_cell(at, column, row));
  }
  return at + 1;
}

int32_t Morsel::column_named(std::string_view key, const char* at) {
  for (const auto* columns : {&layout_.columns, &std::as_const(new_columns_)}) {
    if (const auto found = columns->find(key); found != columns->end()) return found->second;
  }
  return add_key(std::string(key), at);
}

int32_t Morsel::add_key(std::string key, const char* at) {
  const int32_t column = known_ + new_keys_.size();
  if (column >= kMostColumns) fault(at, kFewerColumns);
  new_columns_[new_keys_.emplace_back(std::move(key))] = column;
  links_.emplace_back();
  return column;
}

Span* Morsel::new_row(const char* at) {
  const int64_t used = rows_ * layout_.width;
  if (used > 8 * kUsualSpans + kCellsPerByte * (at - text()))
    fault(at, "rows with more keys in common");
  make_room<Span>(spans_, span_room_, used,
                  std::max(rows_ + 1, layout_.usual_rows) * layout_.width);
  std::fill_n(row(rows_), layout_.width, Span{});
  return row(rows_);
}

[[gnu::noinline]] void Morsel::add_stray(int32_t column, Span value) {
  make_room<Stray>(strays_, stray_room_, stray_count_, std::max<size_t>(stray_count_ + 1, 256));
  strays_.as<Stray>()[stray_count_++] = {static_cast<uint32_t>(rows_),
                                         static_cast<uint32_t>(column - known_), value};
}

Span Morsel::span_of(const char* begin, const char* end, bool escaped) const {
  return {static_cast<uint32_t>(begin - text()), static_cast<uint32_t>(end - begin), escaped};
}

void Morsel::check(int64_t wanted) const {
  if (foreign_ && foreign_->first < wanted) {
    input_.reject_at(foreign_->second,
                     "expected UTF-8, found other bytes. Pass the file's { encoding }.");
  }
  if (fault_ && rows_ < wanted) {
    input_.reject_at(begin_ + (fault_->at - text()), std::string("expected ") + fault_->expected +
                                                         ", found " +
                                                         describe({fault_->at, text() + size_}));
  }
}

}  // namespace sunbear::json
