#include "cuda/algorithms.h"
#include "cuda/launch.h"
#include "cuda/moves.h"

namespace sunbear::gpu {
namespace {

/// A transpose goes by squares of this side, so that a warp reads and writes whole sectors.
constexpr int64_t kTile = 8;

/// Copies cell `j` of each row to `first + row * row_step + j * column_step`.
void place(const Column& block, const Column& target, int64_t first, int64_t row_step,
           int64_t column_step) {
  const Cells in = block.cells(), out = target.cells();
  const int64_t width = block.width, rows = block.length / width;
  const int64_t side = width < kTile ? 1 : kTile;
  const int64_t across = (width + side - 1) / side, down = (rows + side - 1) / side;
  launch(across * down * side * side, [=] ON_DEVICE(int64_t i) {
    const int64_t tile = side == 1 ? i : i / (kTile * kTile);
    const int64_t row = tile / across * side + (side == 1 ? 0 : i / kTile % kTile);
    const int64_t j = tile % across * side + (side == 1 ? 0 : i % kTile);
    if (row < rows && j < width)
      out.set(first + row * row_step + j * column_step, in[row * width + j]);
  });
}

}  // namespace

Column gather(const Column& values, const Column& positions, int64_t width) {
  expect(positions.type == Type::Int32 || positions.type == Type::Int64, "positions");
  const Column result = values.like(positions.length * width, positions.nullable);
  const Cells in = values.cells(), at = positions.cells(), out = result.cells();
  const uint64_t rows = values.length / width;
  const Alarm astray = alarm();
  launch(result.length, [=] ON_DEVICE(int64_t i) {
    const int64_t row = width == 1 ? i : i / width;
    const Cell position = at[row];
    const bool found = position.present && position.bits < rows;
    if (position.present && !found) astray.raise();
    out.set(i, found ? in[(position.integer() - row) * width + i] : Cell::missing());
  });
  return result;
}

Vector<int32_t> select(const Column& mask) {
  expect(mask.type == Type::Bool, "a mask");
  if (!mask.nullable) return places_of(mask.values);
  const Vector<uint8_t> holds(mask.length);
  const auto values = mask.values.span(), valid = mask.valid.span(), out = holds.span();
  launch(mask.length, [=] ON_DEVICE(int64_t i) { out[i] = values[i] & valid[i]; });
  return places_of(holds);
}

Column repeat_each(const Column& values, int64_t times) {
  if (times == 1) return values;
  if (times > kMostCells) throw Full{};
  const Column result = values.like(values.length * times);
  const Cells in = values.cells(), out = result.cells();
  const bool single = values.length == 1;
  launch(result.length, [=] ON_DEVICE(int64_t i) { out.set(i, in[single ? 0 : i / times]); });
  return result;
}

Column pick(const Column& block, const std::vector<int32_t>& columns) {
  const int64_t width = block.width, count = std::ssize(columns);
  const Column result = block.like(block.length / width * count);
  const Vector<int32_t> chosen(columns);
  const auto column = chosen.span();
  const Cells in = block.cells(), out = result.cells();
  launch(result.length,
         [=] ON_DEVICE(int64_t i) { out.set(i, in[i / count * width + column[i % count]]); });
  return result;
}

Column pack(Columns blocks, bool transposed) {
  expect(!blocks.empty(), "a block");
  const int64_t rows = blocks[0].length / blocks[0].width;
  int64_t width = 0;
  bool nullable = false;
  for (const Column& block : blocks) {
    expect(block.type == blocks[0].type && block.length == rows * block.width,
           "blocks of one height and type");
    require(block.entries == blocks[0].entries);
    width += block.width;
    nullable |= block.nullable;
  }
  if (width > kMostCells) throw Full{};
  if (blocks.size() == 1 && !transposed) return blocks[0];
  const Column result = blocks[0].like(rows * width, nullable);
  const int64_t column_step = transposed ? rows : 1;
  int64_t column = 0;
  for (const Column& block : blocks) {
    place(block, result, column * column_step, transposed ? 1 : width, column_step);
    column += block.width;
  }
  return result.with_width(transposed ? rows : width);
}

}  // namespace sunbear::gpu
