// The parts of a matrix product that need whole columns.
#include "core/parallel.h"
#include "kernels/concat.h"
#include "kernels/gather.h"
#include "kernels/matrix_product.h"
#include "stage/sinks/sinks.h"

namespace sunbear {
namespace {

constexpr int64_t kPanel = Matrix::kPanel;
/// Rows that are packed at a time, so that their panels stay in the cache.
constexpr int64_t kTile = 128;
/// Partial products, whose number must not depend on the threads.
constexpr int64_t kPartials = 64;

/// One piece of some columns, as a matrix.
struct Piece {
  std::vector<Array> cells;
  Matrix matrix;

  Piece(std::span<const Column> columns, RowRange range) {
    for (const Column& column : columns)
      matrix.append(cells.emplace_back(piece_of(column, range)), column.width());
  }
};

int64_t width_of(std::span<const Column> columns) {
  int64_t width = 0;
  for (const Column& column : columns) width += column.width();
  return width;
}

/// Adds the transpose of `left` times `right` to `total`.
void add_product(const Matrix& left, const Matrix& right, double* total) {
  const int64_t width = right.columns();
  const Buffer lines = Buffer::of<double>(Matrix::panel_cells(left.columns(), kTile));
  const Buffer panels = Buffer::of<double>(Matrix::panel_cells(width, kTile));
  const Buffer strip = Buffer::of<double>(kPanel * width);
  for (int64_t first = 0; first < left.rows(); first += kTile) {
    const int64_t count = std::min(kTile, left.rows() - first);
    left.pack_columns(first, count, lines.as<double>(), kPanel * count);
    right.pack_columns(first, count, panels.as<double>(), kPanel * count);
    for (int64_t row = 0; row < left.columns(); row += kPanel) {
      multiply_panels(lines.as<double>() + row * count, panels.as<double>(), count, width,
                      strip.as<double>());
      const int64_t cells = std::min(kPanel, left.columns() - row) * width;
      for (int64_t i = 0; i < cells; ++i) total[row * width + i] += strip.as<double>()[i];
    }
  }
}

}  // namespace

Outcome panels_sink(Pipeline& pipeline, const Spec&) {
  const Context& context = pipeline.context();
  const Table table = collect(pipeline);
  const int64_t cells = Matrix::panel_cells(width_of(table.columns), table.rows);
  Array bytes{.type = Type::Text,
              .length = 1,
              .values = Buffer::filled(2 * sizeof(int64_t), 0),
              .bytes = Buffer::of<double>(cells)};
  bytes.data<int64_t>()[1] = cells * sizeof(double);
  const auto pieces = cut_at_chunks(table.columns, {0, table.rows}, context.chunk_rows);
  parallel_for(context, pieces.size(), [&](int64_t i) {
    Piece(table.columns, pieces[i])
        .matrix.pack_columns(0, pieces[i].count,
                             bytes.bytes.as<double>() + pieces[i].first * kPanel,
                             kPanel * table.rows);
  });
  // Encoded, so that each morsel's gather of this cell shares its bytes.
  const Array cell{.type = Type::Text,
                   .length = 1,
                   .values = Buffer::filled(sizeof(int32_t), 0),
                   .dictionary = std::make_shared<const Array>(bytes)};
  return Table{1, {Column(cell)}}.outcome();
}

Outcome gram_sink(Pipeline& pipeline, const Spec& sink) {
  const Context& context = pipeline.context();
  const Table table = collect(pipeline);
  const size_t split = sink["left"].count();
  expect(split > 0 && split < table.columns.size(), "columns on both sides");
  const auto left = std::span(table.columns).first(split);
  const auto right = std::span(table.columns).subspan(split);
  const int64_t rows = width_of(left);
  const int64_t width = width_of(right);
  check_addressable(rows);
  check_addressable(width);
  check_addressable(rows * width);

  const auto pieces = cut_at_chunks(table.columns, {0, table.rows}, context.chunk_rows);
  const int64_t count = std::clamp<int64_t>(pieces.size(), 1, kPartials);
  std::vector<Buffer> partials(count);
  parallel_for(context, count, [&](int64_t task) {
    partials[task] = Buffer::filled(rows * width * sizeof(double), 0);
    for (size_t i = task * pieces.size() / count; i < (task + 1) * pieces.size() / count; ++i) {
      context.check_cancelled();
      add_product(Piece(left, pieces[i]).matrix, Piece(right, pieces[i]).matrix,
                  partials[task].as<double>());
    }
  });
  Array product = Array::of<double>(rows * width);
  parallel_ranges(context, product.length, context.chunk_rows, [&](int64_t begin, int64_t end) {
    std::fill(product.data<double>() + begin, product.data<double>() + end, 0.0);
    for (const Buffer& partial : partials) {
      for (int64_t i = begin; i < end; ++i) product.data<double>()[i] += partial.as<double>()[i];
    }
  });
  return Table{rows, {chunked(product, width, context)}}.outcome();
}

}  // namespace sunbear
