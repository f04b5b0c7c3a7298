#pragma once

#include <span>
#include <vector>

#include "core/array.h"

/// Products of Float64 matrices. A cell is summed in the order of the inner dimension, with no
/// fused multiply-add, so it has the same bits at every SIMD level. NaN spreads.
namespace sunbear {

/// A view of some blocks side by side, whose arrays must outlive it.
class Matrix {
 public:
  /// Adds a block of `width` columns at the right. It has as many rows as the others.
  void append(const Array& block, int64_t width);

  int64_t rows() const { return rows_; }
  int64_t columns() const { return columns_; }

  /// A panel is `kPanel` lines interleaved: cell `p` of line `l` is at `p * kPanel + l`.
  static constexpr int64_t kPanel = 8;

  /// The cells that hold `lines` lines of `length` as panels.
  static constexpr int64_t panel_cells(int64_t lines, int64_t length) {
    return (lines + kPanel - 1) / kPanel * kPanel * length;
  }

  /// Writes the panel of the rows from `first` on.
  void pack_rows(int64_t first, double* panel) const;

  /// Writes `count` rows from `first` on, of every column, as panels that are `stride` cells apart.
  void pack_columns(int64_t first, int64_t count, double* panels, int64_t stride) const;

 private:
  struct Block {
    const double* cells;
    int64_t width;
  };

  std::vector<Block> blocks_;
  int64_t rows_ = 0;
  int64_t columns_ = 0;
};

/// Writes `kPanel` rows of `width` cells: the products of the lines of one panel, each of `length`,
/// with `width` lines in `right`'s panels. Up to `kPanel` cells after them are overwritten.
void multiply_panels(const double* left, const double* right, int64_t length, int64_t width,
                     double* out);

}  // namespace sunbear
