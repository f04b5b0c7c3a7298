#include "kernels/triangle.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "simd/dispatch.h"

namespace sunbear {
namespace {

constexpr int64_t kLanes = 8;
/// Rows that are reflected at a time. They lie column by column, and stay in the cache.
constexpr int64_t kTile = 256;
/// More than `kTile`, or else all columns would compete for the same sets of the cache.
constexpr int64_t kStride = kTile + kLanes;

/// `count` is a multiple of the lanes.
double inner_product(const double* a, const double* b, int64_t count) {
  double sums[kLanes] = {};
  for (int64_t i = 0; i < count; i += kLanes) {
    for (int64_t lane = 0; lane < kLanes; ++lane) sums[lane] += a[i + lane] * b[i + lane];
  }
  return ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
}

/// Right even if the squares would overflow or vanish.
double length_of(const double* cells, int64_t count) {
  const double squares = inner_product(cells, cells, count);
  if (squares > 1e-280 && squares < 1e280) return std::sqrt(squares);
  double length = 0;
  for (int64_t i = 0; i < count; ++i) {
    if (cells[i] != 0) length = std::hypot(length, cells[i]);
  }
  return length;
}

}  // namespace

Triangle::Triangle(int64_t side) : side_(side), cells_(Array::of<double>(side * side)) {
  std::fill_n(cells_.data<double>(), cells_.length, 0.0);
}

/// Zeroes each column of the tile against the diagonal's cell above it.
void Triangle::reflect(double* tile, int64_t rows) {
  simd::vectorized([=, side = side_, triangle = cells_.data<double>()](auto) {
    for (int64_t j = 0; j < side; ++j) {
      double* normal = tile + j * kStride;
      double* top = triangle + j * side;
      const double below = length_of(normal, rows);
      if (below == 0) continue;
      const double length = std::hypot(top[j], below), head = top[j] + length;
      for (int64_t i = 0; i < rows; ++i) normal[i] /= head;
      for (int64_t c = j + 1; c < side; ++c) {
        double* column = tile + c * kStride;
        const double share = (top[c] + inner_product(normal, column, rows)) * (head / length);
        for (int64_t i = 0; i < rows; ++i) column[i] -= share * normal[i];
        // The reflection makes the diagonal negative, so this row is negated.
        top[c] = share - top[c];
      }
      top[j] = length;
    }
  });
}

void Triangle::absorb(std::span<const Array> blocks, std::span<const int64_t> widths) {
  const int64_t rows = blocks[0].length / widths[0];
  for (size_t b = 0; b < blocks.size(); ++b) {
    expect(blocks[b].type == Type::Float64 && blocks[b].length == rows * widths[b],
           "blocks of float64, of one height");
  }
  const Buffer tile = Buffer::of<double>(side_ * kStride);
  for (int64_t first = 0; first < rows; first += kTile) {
    const int64_t count = std::min(kTile, rows - first);
    const int64_t padded = (count + kLanes - 1) / kLanes * kLanes;
    double* column = tile.as<double>();
    for (size_t b = 0; b < blocks.size(); ++b) {
      const double* cells = blocks[b].data<double>() + first * widths[b];
      for (int64_t j = 0; j < widths[b]; ++j, column += kStride) {
        for (int64_t i = 0; i < count; ++i) column[i] = cells[i * widths[b] + j];
        std::fill(column + count, column + padded, 0.0);
      }
    }
    reflect(tile.as<double>(), padded);
  }
}

void substitute(double* rows, int64_t count, const double* triangle, int64_t side) {
  simd::vectorized([=](auto) {
    // Several rows at once, so that a division does not wait for the one before it.
    for (int64_t first = 0; first < count; first += kLanes) {
      for (int64_t j = 0; j < side; ++j) {
        const double* line = triangle + j * side;
        for (int64_t i = first; i < std::min(count, first + kLanes); ++i) {
          double* row = rows + i * side;
          const double x = row[j] /= line[j];
          for (int64_t c = j + 1; c < side; ++c) row[c] -= x * line[c];
        }
      }
    }
  });
}

}  // namespace sunbear
