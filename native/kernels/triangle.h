#pragma once

#include <span>

#include "core/array.h"

namespace sunbear {

/// The R of a QR decomposition of all the rows that it has absorbed, by Householder reflections.
/// Absorbing the rows of another's R merges the two. The bits are the same at every SIMD level.
class Triangle {
 public:
  explicit Triangle(int64_t side);

  /// The rows of Float64 blocks side by side, whose `widths` add up to the side.
  void absorb(std::span<const Array> blocks, std::span<const int64_t> widths);
  void absorb(const Triangle& other) { absorb({&other.cells_, 1}, {&side_, 1}); }

  /// Row by row. No cell of the diagonal is negative.
  const Array& cells() const { return cells_; }

 private:
  void reflect(double* tile, int64_t rows);

  int64_t side_;
  Array cells_;
};

/// Replaces each of `count` rows `a` by the `x` for which `x * triangle = a`.
void substitute(double* rows, int64_t count, const double* triangle, int64_t side);

}  // namespace sunbear
