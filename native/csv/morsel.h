#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/buffer.h"
#include "csv/tokenizer.h"
#include "io/input.h"

namespace sunbear::csv {

/// Some fields of one column, with their quotes undone. 64 bytes after each may be read.
using Cells = std::span<const std::string_view>;

/// What all the morsels of a CSV have in common.
struct Layout {
  Dialect dialect;
  int64_t columns;
  /// Where the last row ends.
  int64_t end;
  /// The input is only the start of a CSV, so a last row with no line end is not whole.
  bool partial;
  /// A row with a value beyond the last column is left out, and is not an error.
  bool skips_overlong;
};

/// The rows that start within one range of bytes. The last may end far beyond it.
class Morsel {
 public:
  /// Reads from `begin` up to `stop`, and a little more.
  Morsel(const Input& input, const Layout& layout, int64_t begin, int64_t stop);

  /// Finds the rows on a guess at where the first starts, which only the morsel before can know.
  void split_on_guess();

  /// Finds the rows from `start` on, unless that was the guess.
  void split(int64_t start);

  int64_t rows() const { return rows_; }

  /// An overlong row that was left out: how many rows come before it, and its offset.
  struct Skipped {
    int64_t before;
    int64_t offset;
  };
  std::span<const Skipped> skipped() const { return skipped_; }

  /// Where the next morsel's first row starts.
  int64_t next_start() const { return next_start_; }

  /// Throws a Parser error if one of the first `wanted` rows is malformed.
  void check(int64_t wanted) const;

  /// The offset of the first byte of the first `count` rows that is not UTF-8.
  std::optional<int64_t> find_foreign_byte(int64_t count) const;

  /// Starts to bring some rows into the cache. Those past the last are ignored.
  void prefetch(int64_t first, int64_t count) const;

  /// A column's cells, from row `first` on. It rewrites the text, so ask for each cell once.
  void cells(int64_t column, int64_t first, std::span<std::string_view> out);

 private:
  /// A row's place in `ends()`, and how many fields it has.
  struct Row {
    uint32_t first;
    uint32_t count;
  };

  /// Field `i` lies between `ends()[i - 1]` and `ends()[i]`, even the first.
  uint32_t* ends() const { return ends_.as<uint32_t>() + 1; }
  char* text() const { return text_.as<char>(); }
  bool ends_line(int64_t field) const { return text()[ends()[field]] != layout_.dialect.separator; }
  std::string_view field(int64_t index) const;
  Row row(int64_t index) const;

  void load(int64_t stop);
  bool has_all_the_rest() const { return begin_ + size_ >= layout_.end; }
  bool try_split(int64_t start);
  bool is_regular() const;
  void list_rows();

  const Input& input_;
  const Layout& layout_;
  const int64_t begin_;
  const int64_t stop_;
  Buffer text_;
  int64_t size_ = 0;
  Buffer ends_;
  Tokens tokens_;
  std::optional<int64_t> start_;
  int64_t next_start_ = 0;
  int64_t rows_ = 0;
  /// Empty if every line is a row with a field for each column.
  std::vector<Row> listed_;
  /// The first row with a value beyond the last column.
  std::optional<int64_t> overlong_;
  std::vector<Skipped> skipped_;
};

}  // namespace sunbear::csv
