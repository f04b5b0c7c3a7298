// The window functions that shift cells of any type, or only count them.
#include <vector>

#include "kernels/concat.h"
#include "kernels/gather.h"
#include "kernels/window/window.h"

namespace sunbear {

Column shift_rows(const Column& column, int64_t periods, const Context& context) {
  const int64_t width = column.width();
  const int64_t vacated = std::min(std::abs(periods), column.rows());
  const Column kept = column.slice(periods < 0 ? vacated : 0, column.rows() - vacated);

  const int64_t most = std::min(vacated, divide_up(context.chunk_rows, width));
  Array blank = Array::missing(column.type(), most * width);
  if (kept.rows() > 0 && kept.chunks()[0].dictionary) {
    // One plain chunk would make later steps decode all the others. Its zeros serve as codes.
    blank.dictionary = kept.chunks()[0].dictionary;
    blank.bytes = {};
  }
  std::vector<Array> chunks;
  for (int64_t row = 0; row < vacated; row += most) {
    chunks.push_back(blank.slice(0, std::min(most, vacated - row) * width));
  }
  chunks.insert(periods < 0 ? chunks.begin() : chunks.end(), kept.chunks().begin(),
                kept.chunks().end());
  return Column(column.type(), std::move(chunks), width);
}

Column window_shift(const WindowCall& call) {
  const int64_t periods = call.options["periods"].integer();
  const Column shifted = shift_rows(call.arguments[0], periods, call.context);
  const auto pieces = call.pieces();
  return map_pieces(shifted.type(), pieces.size(), call.context, [&](int64_t p) {
    const RowRange piece = pieces[p];
    Array stays = positions_of(piece.count, [](int64_t i) { return i; });
    const Buffer inside = bits::filled(piece.count, true);
    call.segments.for_each(piece, [&](Segment segment, Segment part) {
      const int64_t begin = periods < 0 ? std::max(part.begin, segment.end + periods) : part.begin;
      const int64_t end = periods < 0 ? part.end : std::min(part.end, segment.begin + periods);
      for (int64_t i = begin; i < end; ++i) bits::clear(inside.as<uint8_t>(), i);
    });
    stays.set_validity(inside);
    const Array cells = contiguous(shifted.slice(piece.first, piece.count), call.context.serial());
    return stays.validity ? gather(cells, stays) : cells;
  });
}

Column window_position(const WindowCall& call) {
  const bool backward = call.options["backward"].flag();
  const int64_t beyond = !call.place ? 0 : backward ? call.place->after : call.place->before;
  const auto pieces = call.pieces();
  return map_pieces(Type::Int64, pieces.size(), call.context, [&](int64_t p) {
    const Array positions = Array::of<int64_t>(pieces[p].count);
    call.segments.for_each(pieces[p], [&](Segment segment, Segment part) {
      int64_t* out = positions.data<int64_t>();
      for (int64_t i = part.begin; i < part.end; ++i) {
        out[i] = beyond + (backward ? segment.end - 1 - i : i - segment.begin);
      }
    });
    return positions;
  });
}

}  // namespace sunbear
