#include "kernels/matrix_product.h"

#include <span>

#include "core/error.h"
#include "simd/vectors.h"

namespace sunbear {

void Matrix::append(const Array& block, int64_t width) {
  expect(block.type == Type::Float64 && width > 0 && block.length % width == 0, "rows of float64");
  if (blocks_.empty()) rows_ = block.length / width;
  expect(block.length / width == rows_, "blocks of one height");
  blocks_.push_back({block.data<double>(), width});
  columns_ += width;
}

void Matrix::pack_rows(int64_t first, double* panel) const {
  simd::vectorized([=, blocks = std::span(blocks_), last = rows_ - 1](auto) {
    double* out = panel;
    for (const auto [cells, width] : blocks) {
      if (width == 1 && first + kPanel <= last) {
        // Each column is a stream, and there may be more than the processor follows by itself.
        __builtin_prefetch(cells + std::min(first + 8 * kPanel, last));
        std::memcpy(out, cells + first, kPanel * sizeof(double));
      } else {
        for (int64_t line = 0; line < kPanel; ++line) {
          const double* row = cells + std::min(first + line, last) * width;
          for (int64_t j = 0; j < width; ++j) out[j * kPanel + line] = row[j];
        }
      }
      out += width * kPanel;
    }
  });
}

void Matrix::pack_columns(int64_t first, int64_t count, double* panels, int64_t stride) const {
  static constexpr double kZero = 0;
  const double* lines[kPanel];
  int64_t steps[kPanel];
  int64_t line = 0;
  const auto add_line = [&](const double* cells, int64_t step) {
    lines[line % kPanel] = cells;
    steps[line % kPanel] = step;
    if (++line % kPanel != 0) return;
    double* out = panels + (line / kPanel - 1) * stride;
    for (int64_t p = 0; p < count; ++p) {
      for (int l = 0; l < kPanel; ++l) *out++ = lines[l][p * steps[l]];
    }
  };
  for (const auto [cells, width] : blocks_) {
    for (int64_t j = 0; j < width; ++j) add_line(cells + first * width + j, width);
  }
  while (line % kPanel != 0) add_line(&kZero, 0);
}

void multiply_panels(const double* left, int64_t panels, const double* right, int64_t length,
                     int64_t width, double* out) {
  simd::vectorized([=]<class Tag>(Tag) {
    using V = typename simd::Register<double, Tag>::Vector;
    // A tile is eight registers: as many rows as one has lanes, by the width of a panel.
    constexpr int kPanel = Matrix::kPanel;
    constexpr int kLanes = simd::Register<double, Tag>::kLanes;
    constexpr int kAcross = kPanel / kLanes;
    // A last panel that is not full spills into the next row, so it goes first.
    for (int64_t column = (width - 1) / kPanel * kPanel; column >= 0; column -= kPanel) {
      const double* panel = right + column * length;
      for (int64_t top = 0; top < panels * kPanel; top += kLanes) {
        const double* lines = left + top / kPanel * kPanel * length + top % kPanel;
        V sums[kPanel] = {};
        for (int64_t p = 0; p < length; ++p) {
#pragma GCC unroll 8
          for (int i = 0; i < kPanel; ++i) {
            V factors;
            std::memcpy(&factors, panel + p * kPanel + i % kAcross * kLanes, sizeof factors);
            sums[i] += factors * lines[p * kPanel + i / kAcross];
          }
        }
#pragma GCC unroll 8
        for (int i = 0; i < kPanel; ++i) {
          const V sum = sums[i];
          std::memcpy(out + (top + i / kAcross) * width + column + i % kAcross * kLanes, &sum,
                      sizeof sum);
        }
      }
    }
  });
}

}  // namespace sunbear
