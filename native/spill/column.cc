#include "spill/column.h"

#include "kernels/concat.h"

namespace sunbear {

SpilledColumn::SpilledColumn(const Column& column) : SpilledColumn(column.type(), column.width()) {
  for (const Array& chunk : column.chunks()) append(chunk);
}

template <class Visit>
void SpilledColumn::for_each_piece(RowRange range, Visit visit) const {
  expect(range.first >= 0 && range.count >= 0 && range.first <= rows() - range.count,
         "a range within its column");
  const int64_t end = range.first + range.count;
  size_t at = std::ranges::upper_bound(starts_, range.first) - starts_.begin() - 1;
  for (int64_t row = range.first; row < end; row = starts_[++at]) {
    Piece piece = pieces_[at];
    piece.first += row - starts_[at];
    visit(std::move(piece), std::min(end, starts_[at + 1]) - row);
  }
}

void SpilledColumn::append(Piece piece, int64_t count) {
  bytes_ += piece.bytes_per_row * count;
  pieces_.push_back(std::move(piece));
  starts_.push_back(rows() + count);
}

void SpilledColumn::append(Array cells) {
  const int64_t count = cells.length / width_;
  const double bytes = cells.size_in_bytes();
  append({std::move(cells), 0, bytes / count}, count);
}

void SpilledColumn::append(std::shared_ptr<const spill::Chunk> chunk) {
  const int64_t count = chunk->length() / width_;
  const double bytes = chunk->size_in_bytes();
  append({std::move(chunk), 0, bytes / count}, count);
}

void SpilledColumn::append(const SpilledColumn& other, RowRange range) {
  expect(other.type_ == type_ && other.width_ == width_, "columns of one type and width");
  other.for_each_piece(range, [&](Piece piece, int64_t count) { append(std::move(piece), count); });
}

Array SpilledColumn::read(RowRange range) const {
  std::vector<Array> parts;
  for_each_piece(range, [&](const Piece& piece, int64_t count) {
    const int64_t first = piece.first * width_;
    const Array* held = std::get_if<Array>(&piece.cells);
    parts.push_back(held ? held->slice(first, count * width_)
                         : std::get<1>(piece.cells)->read(first, count * width_));
  });
  return concat(type_, parts, Context{});
}

}  // namespace sunbear
