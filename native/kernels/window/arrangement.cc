#include "kernels/window/arrangement.h"

#include <algorithm>
#include <vector>

#include "core/parallel.h"
#include "kernels/concat.h"
#include "kernels/gather.h"
#include "kernels/partition.h"

namespace sunbear {
namespace {

struct Survey {
  Position largest = 0;
  bool sorted = true;
};

Survey survey(std::span<const Position> ids, const Context& context) {
  std::vector<Survey> parts(divide_up(ids.size(), context.chunk_rows));
  parallel_ranges(context, ids.size(), context.chunk_rows, [&](int64_t begin, int64_t end) {
    const auto part = ids.subspan(begin, end - begin);
    const auto [least, largest] = std::ranges::minmax(part);
    expect(least >= 0 && largest < std::ssize(ids), "partitions numbered below the rows");
    const bool follows = begin == 0 || ids[begin - 1] <= part[0];
    parts[begin / context.chunk_rows] = {largest, follows && std::ranges::is_sorted(part)};
  });
  return {std::ranges::max(parts, {}, &Survey::largest).largest,
          std::ranges::all_of(parts, &Survey::sorted)};
}

/// The cells of `source` as lines of `inner` cells, in chunks of `size`. Cell `i` of a line comes
/// from `position_at(line, i)`.
template <class PositionAt>
std::vector<Array> read_grid(const Column& source, int64_t inner, int64_t size,
                             const Context& context, PositionAt position_at) {
  const Array cells = contiguous(source, context);
  std::vector<Array> chunks(divide_up(cells.length, size));
  parallel_ranges(context, cells.length, size, [&](int64_t begin, int64_t end) {
    const Array positions = Array::of<Position>(end - begin);
    Position* out = positions.data<Position>();
    Segments(inner).for_each({begin, end - begin}, [&](Segment line, Segment part) {
      const int64_t outer = (begin + line.begin) / inner;
      for (int64_t i = part.begin; i < part.end; ++i) out[i] = position_at(outer, i - line.begin);
    });
    chunks[begin / size] = sealed(take(cells, positions_in(positions)));
  });
  return chunks;
}

std::vector<Array> chunks_of(const Column& column) {
  return {column.chunks().begin(), column.chunks().end()};
}

}  // namespace

Arrangement Arrangement::down(int64_t rows, int64_t width, const Column* ids,
                              const Context& context) {
  Arrangement arrangement(rows, width, false, context);
  if (ids || width > 1) check_addressable(rows * width);
  if (!ids) return arrangement;
  expect(ids->type() == Type::Int32 && ids->width() == 1 && ids->nulls() == 0,
         "a partition for each row");
  const Array all = contiguous(*ids, context);
  const auto [largest, sorted] = survey(positions_in(all), context);
  const Partitions partitions = partition_rows(positions_in(all), 0, largest + 1, context);
  arrangement.starts_ = partitions.starts;
  if (!sorted) arrangement.order_ = partitions.rows;
  return arrangement;
}

Arrangement Arrangement::across(int64_t rows, int64_t width, const Context& context) {
  return Arrangement(rows, width, true, context);
}

Segments Arrangement::segments() const {
  return across_ ? Segments(width_) : Segments(rows_, positions_in(starts_));
}

Column Arrangement::arrange(const Column& block) const {
  expect(block.rows() == rows_ && block.width() == width_, "arguments of one shape");
  if (!moves_cells()) return Column(block.type(), chunks_of(block));
  const auto position = [order = order_.data<Position>(), width = width_](int64_t column,
                                                                          int64_t place) {
    return (order ? order[place] : place) * width + column;
  };
  return Column(block.type(), read_grid(block, rows_, context_.chunk_rows, context_, position));
}

Column Arrangement::restore(const Column& cells) const {
  if (!moves_cells()) {
    const auto whole_rows = [&](const Array& chunk) { return chunk.length % width_ == 0; };
    return std::ranges::all_of(cells.chunks(), whole_rows)
               ? Column(cells.type(), chunks_of(cells), width_)
               : chunked(contiguous(cells, context_), width_, context_);
  }
  const Buffer inverse = order_.length > 0 ? Buffer::of<Position>(rows_) : Buffer();
  Position* places = inverse.as<Position>();
  parallel_ranges(context_, order_.length, context_.chunk_rows, [&](int64_t begin, int64_t end) {
    const Position* order = order_.data<Position>();
    for (int64_t place = begin; place < end; ++place) places[order[place]] = place;
  });

  const int64_t size = std::max<int64_t>(1, context_.chunk_rows / width_) * width_;
  if (width_ == 1) {
    const auto position = [=](int64_t, int64_t row) { return places[row]; };
    return Column(cells.type(), read_grid(cells, rows_, size, context_, position));
  }
  const auto position = [=, rows = rows_](int64_t row, int64_t column) {
    return column * rows + (places ? places[row] : row);
  };
  return Column(cells.type(), read_grid(cells, width_, size, context_, position), width_);
}

}  // namespace sunbear
