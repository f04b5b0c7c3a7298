#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "core/column.h"
#include "spill/chunk.h"

namespace sunbear {

/// A column whose pieces may lie on disk. It is built by appending, and then never changes.
class SpilledColumn {
 public:
  SpilledColumn(Type type, int64_t width) : type_(type), width_(width) {}
  explicit SpilledColumn(const Column& column);

  Type type() const { return type_; }
  int64_t width() const { return width_; }
  int64_t rows() const { return starts_.back(); }

  /// The memory that it would take, roughly.
  int64_t size_in_bytes() const { return bytes_; }

  /// The first row of each piece, and then `rows()`.
  std::span<const int64_t> starts() const { return starts_; }

  void append(Array cells);
  void append(std::shared_ptr<const spill::Chunk> chunk);

  /// Shares some rows of a column of the same type and width.
  void append(const SpilledColumn& other, RowRange range);

  /// Some rows, in memory.
  Array read(RowRange range) const;

 private:
  struct Piece {
    std::variant<Array, std::shared_ptr<const spill::Chunk>> cells;
    /// The row of `cells` that the piece starts at.
    int64_t first;
    double bytes_per_row;
  };

  void append(Piece piece, int64_t rows);

  /// Calls `visit(piece, rows)` on each piece in `range`, cut to fit it.
  template <class Visit>
  void for_each_piece(RowRange range, Visit visit) const;

  Type type_;
  int64_t width_;
  double bytes_ = 0;
  std::vector<Piece> pieces_;
  std::vector<int64_t> starts_{0};
};

}  // namespace sunbear
