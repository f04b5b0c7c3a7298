// The window functions that move cells of any type, or only count them.
#include <limits>
#include <utility>
#include <vector>

#include "core/parallel.h"
#include "kernels/concat.h"
#include "kernels/gather.h"
#include "kernels/window/window.h"

namespace sunbear {
namespace {

constexpr int64_t kNone = -1;

/// The last cell that is present, or the first.
int64_t outermost_present(const Array& cells, bool first) {
  if (cells.nulls == cells.length) return kNone;
  int64_t i = first ? 0 : cells.length - 1;
  while (!cells.is_valid(i)) i += first ? 1 : -1;
  return i;
}

/// For each piece, the row of the nearest cell before it (or after it) that is present.
std::vector<int64_t> donors_of(const Column& column, std::span<const RowRange> pieces,
                               bool backward, const Context& context) {
  std::vector<int64_t> donors(pieces.size());
  parallel_for(context, pieces.size(), [&](int64_t p) {
    const int64_t cell = outermost_present(piece_of(column, pieces[p]), backward);
    donors[p] = cell == kNone ? kNone : pieces[p].first + cell;
  });
  int64_t nearest = kNone;
  for (size_t step = 0; step < donors.size(); ++step) {
    const int64_t own = std::exchange(donors[backward ? donors.size() - 1 - step : step], nearest);
    if (own != kNone) nearest = own;
  }
  return donors;
}

}  // namespace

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

Column window_fill(const WindowCall& call) {
  const Column& column = call.arguments[0];
  if (column.nulls() == 0) return column;
  const bool backward = call.options["backward"].flag();
  const int64_t limit = call.options["limit"].integer_or(std::numeric_limits<int64_t>::max());
  const auto pieces = call.pieces();
  const auto donors = donors_of(column, pieces, backward, call.context);

  return map_pieces(column.type(), pieces.size(), call.context, [&](int64_t p) {
    const auto [first, count] = pieces[p];
    const Array cells = piece_of(column, pieces[p]);
    if (cells.nulls == 0) return cells;
    // A cell that is not filled is taken from itself. The donor from outside is put at `count`.
    const Array sources = Array::of<Position>(count);
    bool borrows = false;
    call.segments.for_each(pieces[p], [&](Segment segment, Segment part) {
      Position* out = sources.data<Position>();
      int64_t donor = donors[p] - first;
      bool found = donors[p] != kNone && donor >= segment.begin && donor < segment.end;
      for (int64_t step = part.begin; step < part.end; ++step) {
        const int64_t i = backward ? part.begin + part.end - 1 - step : step;
        const bool present = cells.is_valid(i);
        donor = present ? i : donor;
        found |= present;
        const int64_t source = found && std::abs(i - donor) <= limit ? donor : i;
        const bool outside = source < 0 || source >= count;
        borrows |= outside;
        out[i] = outside ? count : source;
      }
    });
    if (!borrows) return take(cells, positions_in(sources));
    const Array parts[] = {cells, piece_of(column, {donors[p], 1})};
    return take(concat(column.type(), parts, call.context.serial()), positions_in(sources));
  });
}

Column window_position(const WindowCall& call) {
  const bool backward = call.options["backward"].flag();
  const auto pieces = call.pieces();
  return map_pieces(Type::Int64, pieces.size(), call.context, [&](int64_t p) {
    const Array positions = Array::of<int64_t>(pieces[p].count);
    call.segments.for_each(pieces[p], [&](Segment segment, Segment part) {
      int64_t* out = positions.data<int64_t>();
      for (int64_t i = part.begin; i < part.end; ++i) {
        out[i] = backward ? segment.end - 1 - i : i - segment.begin;
      }
    });
    return positions;
  });
}

}  // namespace sunbear
