// Functions across the columns of blocks. Their `widths` parameter gives each argument's width.
#include "kernels/functions/blocks.h"

#include <numeric>
#include <vector>

#include "kernels/aggregates/accumulator.h"
#include "kernels/concat.h"
#include "kernels/gather.h"
#include "kernels/matrix_product.h"
#include "kernels/shared_cell.h"

namespace sunbear {

Blocks::Blocks(Arguments in, const Spec& call) {
  for (const Spec& width : call["widths"].list()) widths.push_back(width.count());
  expect(widths.size() >= in.size() && !in.empty(), "a width for each block");
  widths.resize(in.size());
  for (size_t b = 0; b < in.size(); ++b) {
    expect(widths[b] > 0 && widths[b] <= kMaxPosition && in[b].length % widths[b] == 0,
           "whole rows");
    if (b == 0) rows = in[0].length / widths[0];
    expect(in[b].length / widths[b] == rows && in[b].type == in[0].type,
           "blocks of one height and type");
    total_width += widths[b];
  }
  check_addressable(rows * total_width);
}

namespace {

/// The Int32 array of `cell(row, column)`, row by row.
template <class Cell>
Array grid_of(int64_t rows, int64_t width, Cell cell) {
  check_addressable(width);
  check_addressable(rows * width);
  Array grid = Array::of<Position>(rows * width);
  Position* out = grid.data<Position>();
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < width; ++column)
      *out++ = static_cast<Position>(cell(row, column));
  }
  return grid;
}

/// Some of a block's columns: a list of `columns`, or `count` of them from `start` on.
Array pick(Arguments in, const Spec& call) {
  const Blocks block(in, call);
  const int64_t width = block.total_width;
  std::vector<int64_t> columns;
  for (const Spec& column : call["columns"].list()) columns.push_back(column.count());
  if (columns.empty()) {
    expect(call["count"].count() <= width, "no more columns than the block has");
    columns.resize(call["count"].count());
    std::iota(columns.begin(), columns.end(), call["start"].count());
  }
  expect(std::ranges::all_of(columns, [=](int64_t column) { return column < width; }),
         "the block's columns");
  const Array cells = grid_of(block.rows, columns.size(),
                              [&](int64_t row, int64_t j) { return row * width + columns[j]; });
  return take(in[0], positions_in(cells));
}

/// `pack`, for numbers that need no validity: each block's cells go straight to their places.
Array interleave(Arguments in, const Blocks& blocks) {
  Array packed = Array::allocate(in[0].type, blocks.rows * blocks.total_width);
  visit_size(packed.type, [&]<class T>(T) {
    T* out = packed.data<T>();
    for (size_t b = 0; b < in.size(); out += blocks.widths[b++]) {
      const T* cells = in[b].data<T>();
      const int64_t width = blocks.widths[b];
      for (int64_t row = 0, rows = blocks.rows, stride = blocks.total_width; row < rows; ++row) {
        if (width == 1)
          out[row * stride] = cells[row];
        else
          std::copy_n(cells + row * width, width, out + row * stride);
      }
    }
  });
  return packed;
}

/// Blocks side by side, as one.
Array pack(Arguments in, const Spec& call) {
  const Blocks blocks(in, call);
  const Type type = in[0].type;
  const auto is_whole = [=](const Array& cells) { return is_float(type) || !cells.validity; };
  if (type != Type::Bool && type != Type::Text && std::ranges::all_of(in, is_whole))
    return interleave(in, blocks);
  struct Origin {
    int64_t first;
    int64_t stride;
  };
  std::vector<Origin> origins;
  for (const int64_t width : blocks.widths) {
    const int64_t start = origins.size() * blocks.rows;
    for (int64_t j = 0; j < width; ++j) origins.push_back({start + j, width});
  }
  const Array cells = grid_of(blocks.rows, blocks.total_width, [&](int64_t row, int64_t j) {
    return origins[j].first + row * origins[j].stride;
  });
  return take(concat(in[0].type, in, Context{}), positions_in(cells));
}

/// A column, as a block of `width` copies.
Array widen(Arguments in, const Spec& call) { return repeat_each(in[0], call["width"].count()); }

/// The `aggregate` of each row's cells. With `numbered`, its second argument is their columns.
Array across(Arguments in, const Spec& call) {
  const Blocks blocks(in, call);
  if (auto folded = fold_rows(call["aggregate"]["fn"].text(), in, blocks)) return *folded;
  const bool numbered = call["numbered"].flag();
  std::vector<Type> types{in[0].type};
  if (numbered) types.push_back(Type::Int64);
  const auto accumulator = make_accumulator(call["aggregate"], types, blocks.rows);
  Array ids;
  for (int64_t b = 0, first = 0; b < std::ssize(in); first += blocks.widths[b++]) {
    const int64_t width = blocks.widths[b];
    if (b == 0 || width != blocks.widths[b - 1])
      ids = grid_of(blocks.rows, width, [](int64_t row, int64_t) { return row; });
    std::vector<Array> arguments{in[b]};
    if (numbered) {
      const Array& columns = arguments.emplace_back(Array::of<int64_t>(in[b].length));
      for (int64_t i = 0; i < columns.length; ++i) columns.data<int64_t>()[i] = first + i % width;
    }
    accumulator->update(arguments, ids.data<Position>());
  }
  return accumulator->finish(Context{});
}

/// Blocks times a matrix of `width` columns, which the last argument holds: see the `panels` sink.
Array dot(Arguments in, const Spec& call) {
  const Blocks blocks(in.first(in.size() - 1), call);
  Matrix left;
  for (size_t b = 0; b < blocks.widths.size(); ++b) left.append(in[b], blocks.widths[b]);
  const int64_t inner = left.columns();
  const int64_t width = call["width"].count();
  check_addressable(inner);
  check_addressable(width);
  check_addressable(left.rows() * width);
  expect(width > 0, "a width");
  const double* panels = shared_doubles(in.back(), Matrix::panel_cells(width, inner));

  const Array product = Array::of<double>(Matrix::panel_cells(left.rows(), width));
  const int64_t band = Matrix::kPanel * panels_in_band(inner);
  const Buffer lines = Buffer::of<double>(band * inner);
  for (int64_t first = 0; first < left.rows(); first += band) {
    int64_t count = 0;
    for (int64_t row = first; row < std::min(first + band, left.rows()); row += Matrix::kPanel)
      left.pack_rows(row, lines.as<double>() + count++ * Matrix::kPanel * inner);
    multiply_panels(lines.as<double>(), count, panels, inner, width,
                    product.data<double>() + first * width);
  }
  return product.slice(0, left.rows() * width);
}

}  // namespace

std::span<const Function> block_functions() {
  using Takes = Function::Takes;
  static constexpr Function kFunctions[] = {
      {"across", -1, Takes::Blocks, across}, {"dot", -1, Takes::Blocks, dot},
      {"pack", -1, Takes::Blocks, pack},     {"pick", 1, Takes::Blocks, pick},
      {"widen", 1, Takes::Blocks, widen},
  };
  return kFunctions;
}

}  // namespace sunbear
