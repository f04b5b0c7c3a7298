#include "core/column.h"

#include <algorithm>

namespace sunbear {

Column::Column(Type type, std::vector<Array> chunks, int64_t width) {
  expect(width > 0, "a positive width");
  auto shape = std::make_shared<Shape>(Shape{.type = type, .width = width});
  if (is_integer(type) && type != Type::UInt64) shape->bounds = Bounds{};
  std::erase_if(chunks, [](const Array& chunk) { return chunk.length == 0; });
  for (Array& chunk : chunks) {
    expect(chunk.type == type && chunk.length % width == 0, "chunks of whole rows of one type");
    chunk = sealed(std::move(chunk));
    shape->starts.push_back(shape->starts.back() + chunk.length / width);
    shape->nulls += chunk.nulls;
    shape->bytes += chunk.size_in_bytes();
    if (shape->bounds) shape->bounds = *shape->bounds | *chunk.bounds;
  }
  shape->chunks = std::move(chunks);
  shape_ = std::move(shape);
}

size_t Column::chunk_at(int64_t row) const {
  return std::ranges::upper_bound(starts(), row) - starts().begin() - 1;
}

Column Column::slice(int64_t first_row, int64_t count) const {
  expect(first_row >= 0 && count >= 0 && first_row <= rows() - count, "a slice within its column");
  if (count == rows()) return *this;
  std::vector<Array> parts;
  for (const RowRange piece : cut_at_chunks({this, 1}, {first_row, count}, count)) {
    parts.push_back(piece_of(*this, piece));
  }
  return Column(type(), std::move(parts), width());
}

std::vector<RowRange> cut_at_chunks(std::span<const Column> columns, RowRange range, int64_t most) {
  const int64_t end = range.first + range.count;
  std::vector<size_t> next;
  for (const Column& column : columns) {
    expect(end <= column.rows(), "columns of one length");
    next.push_back(column.chunk_at(range.first));
  }
  std::vector<RowRange> pieces;
  for (int64_t row = range.first; row < end;) {
    int64_t stop = end;
    for (size_t c = 0; c < columns.size(); ++c) {
      const auto starts = columns[c].starts();
      while (starts[next[c]] <= row) ++next[c];
      stop = std::min(stop, starts[next[c]]);
    }
    for (; row < stop; row += pieces.back().count)
      pieces.push_back({row, std::min(most, stop - row)});
  }
  return pieces;
}

Array piece_of(const Column& column, RowRange piece) {
  if (piece.count == 0) return Array::missing(column.type(), 0);
  const size_t chunk = column.chunk_at(piece.first);
  const int64_t offset = piece.first - column.starts()[chunk];
  return column.chunks()[chunk].slice(offset * column.width(), piece.count * column.width());
}

}  // namespace sunbear
