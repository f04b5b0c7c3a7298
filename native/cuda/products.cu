#include <algorithm>

#include "cuda/launch.h"
#include "cuda/products.h"

namespace sunbear::gpu {
namespace {

/// Columns that a panel interleaves: see native/kernels/matrix_product.h.
constexpr int64_t kPanel = 8;

/// A small result is summed from partial products, so that about this many threads have work.
constexpr int64_t kBusyThreads = 1 << 18;
constexpr int64_t kMostPartials = 1 << 12;

Span<double> numbers_of(const Column& block) {
  expect(block.type == Type::Float64, "float64 cells");
  return block.values.as<double>().span();
}

}  // namespace

Column dot(const Column& left, const Column& panels, int64_t width) {
  const int64_t inner = left.width;
  expect(width > 0 && width <= kMostCells &&
             panels.length == (width + kPanel - 1) / kPanel * kPanel * inner,
         "a matrix with a row for each column");
  const Column product = Column::allocate(Type::Float64, left.length / inner * width);
  const auto a = numbers_of(left), b = numbers_of(panels), out = numbers_of(product);
  launch(product.length, [=] ON_DEVICE(int64_t i) {
    const int64_t row = i / width, column = i - row * width;
    const int64_t line = column / kPanel * kPanel * inner + column % kPanel;
    double sum = 0;
    for (int64_t k = 0; k < inner; ++k) sum += a[row * inner + k] * b[line + k * kPanel];
    out[i] = sum;
  });
  return product;
}

Column gram(const Column& left, const Column& right) {
  const int64_t height = left.width, width = right.width, inner = left.length / height;
  const Column product = Column::allocate(Type::Float64, height * width).with_width(width);
  const int64_t cells = product.length;
  const int64_t parts =
      std::clamp<int64_t>(std::min(kBusyThreads / cells, inner / 16), 1, kMostPartials);
  const Vector<double> partials =
      parts > 1 ? Vector<double>(parts * cells) : product.values.as<double>();
  const auto a = numbers_of(left), b = numbers_of(right), out = numbers_of(product);
  const auto partial = partials.span();
  launch(partials.size(), [=] ON_DEVICE(int64_t i) {
    const int64_t row = i % cells / width, column = i % width;
    double sum = 0;
    for (int64_t k = i / cells; k < inner; k += parts)
      sum += a[k * height + row] * b[k * width + column];
    partial[i] = sum;
  });
  launch(parts > 1 ? cells : 0, [=] ON_DEVICE(int64_t i) {
    double sum = 0;
    for (int64_t part = 0; part < parts; ++part) sum += partial[part * cells + i];
    out[i] = sum;
  });
  return product;
}

}  // namespace sunbear::gpu
