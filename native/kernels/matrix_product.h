#pragma once

#include <algorithm>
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

/// Writes `kPanel` rows of `width` cells for each of `left`'s panels: the products of their lines,
/// each of `length`, with the `width` lines in `right`'s. Up to `kPanel` more cells are
/// overwritten.
void multiply_panels(const double* left, int64_t panels, const double* right, int64_t length,
                     int64_t width, double* out);

/// How many panels of the left to multiply at once: they share each of the right's, from the cache.
constexpr int64_t panels_in_band(int64_t length) {
  return std::clamp<int64_t>(8192 / std::max<int64_t>(length, 1), 1, 8);
}

}  // namespace sunbear
