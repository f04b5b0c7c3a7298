// The parts of a matrix product that need whole columns.
#include "core/pages.h"
#include "core/parallel.h"
#include "kernels/concat.h"
#include "kernels/gather.h"
#include "kernels/matrix_product.h"
#include "kernels/shared_cell.h"
#include "stage/sinks/sinks.h"

namespace sunbear {
namespace {

constexpr int64_t kPanel = Matrix::kPanel;
/// Rows that are packed at a time, so that their panels stay in the cache.
constexpr int64_t kTile = 256;
/// Partial products, whose number must not depend on the threads.
constexpr int64_t kPartials = 64;

/// The most cells in a result that is summed from partial products, each of its size.
constexpr int64_t kSmallResult = 1 << 16;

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
      multiply_panels(lines.as<double>() + row * count, 1, panels.as<double>(), count, width,
                      strip.as<double>());
      const int64_t cells = std::min(kPanel, left.columns() - row) * width;
      for (int64_t i = 0; i < cells; ++i) total[row * width + i] += strip.as<double>()[i];
    }
  }
}

/// Whole columns as panels.
Buffer panels_of(std::span<const Column> columns, int64_t rows, const Context& context) {
  const Buffer panels = Buffer::of<double>(Matrix::panel_cells(width_of(columns), rows));
  const auto pieces = cut_at_chunks(columns, {0, rows}, context.chunk_rows);
  parallel_for(context, pieces.size(), [&](int64_t i) {
    const auto [first, count] = pieces[i];
    const Piece piece(columns, pieces[i]);
    piece.matrix.pack_columns(0, count, panels.as<double>() + first * kPanel, kPanel * rows);
  });
  return panels;
}

/// The transpose of some columns of a table, times the others.
struct Gram {
  const Table& table;
  std::span<const Column> left;
  std::span<const Column> right;
  int64_t rows = width_of(left);
  int64_t width = width_of(right);

  /// Each task takes some of the inner dimension, and their products are added.
  Column by_inner(const Context& context) const {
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
    const Array product = Array::of<double>(rows * width);
    std::fill_n(product.data<double>(), product.length, 0.0);
    for (const Buffer& partial : partials) {
      for (int64_t i = 0; i < product.length; ++i)
        product.data<double>()[i] += partial.as<double>()[i];
    }
    return chunked(product, width, context);
  }

  /// Each task makes a band of the result.
  Column by_band(const Context& context) const {
    const std::string shape =
        std::to_string(rows) + " rows and " + std::to_string(width) + " columns,";
    pages::check_room(8.0 * rows * width, ("the result, with " + shape).c_str());
    const Buffer lines = panels_of(left, table.rows, context);
    const Buffer panels = panels_of(right, table.rows, context);
    const int64_t band = kPanel * panels_in_band(table.rows);
    std::vector<Array> chunks(divide_up(rows, band));
    parallel_ranges(context, rows, band, [&](int64_t begin, int64_t end) {
      const Array cells = Array::of<double>(Matrix::panel_cells(end - begin, width));
      multiply_panels(lines.as<double>() + begin * table.rows, divide_up(end - begin, kPanel),
                      panels.as<double>(), table.rows, width, cells.data<double>());
      chunks[begin / band] = sealed(cells.slice(0, (end - begin) * width));
    });
    return Column(Type::Float64, std::move(chunks), width);
  }
};

}  // namespace

Outcome panels_sink(Pipeline& pipeline, const Spec&) {
  expect(pipeline.outputs() > 0, "a column");
  const Table table = collect(pipeline);
  const Buffer panels = panels_of(table.columns, table.rows, pipeline.context());
  const int64_t cells = Matrix::panel_cells(width_of(table.columns), table.rows);
  return Table{1, {shared_cell(panels, cells)}}.outcome();
}

Outcome gram_sink(Pipeline& pipeline, const Spec& sink) {
  const Context& context = pipeline.context();
  const Table table = collect(pipeline);
  const std::span<const Column> columns = table.columns;
  const size_t split = sink["left"].count();
  expect(split > 0 && split < columns.size(), "columns on both sides");
  const Gram gram{table, columns.first(split), columns.subspan(split)};
  check_addressable(gram.rows);
  check_addressable(gram.width);
  const bool small = gram.rows * gram.width <= kSmallResult;
  return Table{gram.rows, {small ? gram.by_inner(context) : gram.by_band(context)}}.outcome();
}

}  // namespace sunbear
