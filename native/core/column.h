#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/array.h"

namespace sunbear {

/// A whole column in memory: chunks in row order. Immutable, and cheap to copy.
///
/// With a `width` above one it is a 2-D block: that many columns of one type, stored row by row
/// like Arrow's fixed-size list. A chunk holds whole rows.
class Column {
 public:
  /// Seals the chunks that are not sealed, and drops the empty ones.
  Column(Type type, std::vector<Array> chunks, int64_t width = 1);
  explicit Column(const Array& only, int64_t width = 1) : Column(only.type, {only}, width) {}

  Type type() const { return shape_->type; }
  int64_t width() const { return shape_->width; }
  int64_t rows() const { return shape_->starts.back(); }
  int64_t nulls() const { return shape_->nulls; }
  int64_t size_in_bytes() const { return shape_->bytes; }
  std::optional<Bounds> bounds() const { return shape_->bounds; }

  std::span<const Array> chunks() const { return shape_->chunks; }

  /// The first row of each chunk, and then `rows()`.
  std::span<const int64_t> starts() const { return shape_->starts; }

  /// The chunk that holds `row`; past the last row, the number of chunks.
  size_t chunk_at(int64_t row) const;

  /// Shares the cells.
  Column slice(int64_t first_row, int64_t count) const;

 private:
  struct Shape {
    Type type;
    int64_t width;
    std::vector<Array> chunks;
    std::vector<int64_t> starts{0};
    int64_t nulls = 0;
    int64_t bytes = 0;
    std::optional<Bounds> bounds;
  };

  std::shared_ptr<const Shape> shape_;
};

/// Rows from `first` on.
struct RowRange {
  int64_t first;
  int64_t count;
};

/// Cuts `range` into pieces of at most `most` rows, none of which spans two chunks of any column.
std::vector<RowRange> cut_at_chunks(std::span<const Column> columns, RowRange range, int64_t most);

/// The cells of one such piece, shared.
Array piece_of(const Column& column, RowRange piece);

}  // namespace sunbear
