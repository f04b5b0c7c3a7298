#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/buffer.h"
#include "io/input.h"
#include "json/syntax.h"

namespace sunbear::json {

constexpr int32_t kMostColumns = 100'000;
constexpr char kFewerColumns[] = "at most 100,000 columns";

/// The most spans that a morsel should hold, however many columns are wanted.
constexpr int64_t kUsualSpans = 1 << 20;

/// The sparsest that a large table may be. A few bytes could otherwise ask for one of any size.
constexpr int64_t kCellsPerByte = 32;

/// What the rows are: lines, the items of an array, the members of an object, or the one value.
enum class Framing { Lines, Items, Members, Whole };

/// What a row is: an object of cells, an array of them, or just one.
enum class Shape { Record, List, Cell };

/// What all the morsels of a source have in common.
struct Layout {
  Framing framing;
  Shape shape;
  int64_t end;
  /// The JSON goes on after `end`, so a row that reaches it is not whole.
  bool partial;
  /// The columns that are known. Those of a list are named by position.
  std::unordered_map<std::string_view, int32_t> columns;
  /// Each known column's place in a row of spans. Those that are not wanted share place 0.
  std::vector<int32_t> slots;
  int32_t label_slot = 0;
  int32_t width = 1;
  /// The rows that a morsel makes room for at first.
  int64_t usual_rows = 1;
};

/// A value, as it is written in a morsel. One that a row lacks has no size.
struct Span {
  uint32_t begin;
  uint32_t size : 31;
  uint32_t escaped : 1;
};

/// The rows whose separator, the line end, comma or bracket before each, is within a range of
/// bytes. The last may end far beyond it.
class Morsel {
 public:
  /// A value in a column that is not known.
  struct Stray {
    uint32_t row;
    /// Its place in `new_keys()`.
    uint32_t key;
    Span value;
  };

  Morsel(const Input& input, const Layout& layout, int64_t begin, int64_t stop);

  /// Finds the rows on a guess at the first separator, which only the morsel before can know.
  void split_on_guess();

  /// Finds the rows from the separator at `start` on, unless that was the guess.
  void split(int64_t start);

  int64_t rows() const { return rows_; }
  int64_t next_start() const { return next_start_; }

  /// Throws a Parser error if one of the first `wanted` rows is malformed.
  void check(int64_t wanted) const;

  char* text() const { return text_.as<char>(); }
  int64_t offset_of(Span span) const { return begin_ + span.begin; }

  /// `width` spans, and after them those of the next row.
  Span* row(int64_t index) const { return spans_.as<Span>() + index * layout_.width; }

  std::span<const Stray> strays() const { return {strays_.as<Stray>(), stray_count_}; }
  const std::deque<std::string>& new_keys() const { return new_keys_; }

 private:
  /// The text that last led from one column's value to the next value, such as `, "name": `. Rows
  /// are mostly alike, so it is compared whole, and no key is read or looked up.
  struct Link {
    uint64_t words[2] = {1, 0};
    uint64_t masks[2] = {0, 0};
    uint32_t begin = 0;
    uint32_t size = 0;
    int32_t column = 0;
  };

  void load(int64_t stop);
  bool has_all_the_rest() const { return begin_ + size_ >= layout_.end; }
  bool is_end(const char* at) const;
  int64_t first_foreign(int64_t start);
  bool try_split(int64_t start);
  const char* next_row(const char* separator);
  const char* close(const char* at) const;
  const char* read_row(const char* at);
  const char* read_record(const char* at, Span* row);
  const char* read_list(const char* at, Span* row);
  const char* read_cell(const char* at, int32_t column, Span* row);
  bool follows(const Link& link, const char* at) const;
  void relink(int32_t from, const char* at, const char* key);
  int32_t column_named(std::string_view key, const char* at);
  int32_t add_key(std::string key, const char* at);
  Span* new_row(const char* at);
  void add_stray(int32_t column, Span value);
  Span span_of(const char* begin, const char* end, bool escaped) const;

  const Input& input_;
  const Layout& layout_;
  const Syntax syntax_;
  const int32_t known_;
  const int64_t begin_;
  const int64_t stop_;
  Buffer text_;
  int64_t size_ = 0;
  /// A range that is known to be UTF-8, so that each guess need not check it again.
  std::pair<int64_t, int64_t> utf8_;

  std::optional<int64_t> start_;
  int64_t next_start_ = 0;
  int64_t rows_ = 0;
  /// The first row that is not UTF-8, and the offset of its first such byte.
  std::optional<std::pair<int64_t, int64_t>> foreign_;
  /// What is wrong with the row after the last.
  std::optional<Fault> fault_;
  Buffer spans_;
  size_t span_room_ = 0;
  Buffer strays_;
  size_t stray_count_ = 0;
  size_t stray_room_ = 0;

  /// From the opening brace, and then from each column.
  std::vector<Link> links_;
  std::deque<std::string> new_keys_;
  std::unordered_map<std::string_view, int32_t> new_columns_;
};

}  // namespace sunbear::json
