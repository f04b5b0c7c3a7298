#pragma once

#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "core/parallel.h"
#include "kernels/window/window.h"

namespace sunbear {

/// The merger of the states in `bytes`, if there are any.
template <class State>
std::optional<State> state_in(std::string_view bytes) {
  static_assert(std::is_trivially_copyable_v<State>);
  expect(bytes.size() % sizeof(State) == 0, "whole states");
  std::optional<State> merged;
  for (State later; !bytes.empty(); bytes.remove_prefix(sizeof later)) {
    std::memcpy(static_cast<void*>(&later), bytes.data(), sizeof later);
    if (merged)
      merged->merge(later);
    else
      merged = later;
  }
  return merged;
}

/// Carries a `State` through each segment, in parallel: every piece is first folded by itself, and
/// then starts from the merged states of those before it.
///
/// - `fold(cells)` gives the state of some cells, an array for each argument.
/// - `emit(cells, for_each_part)` gives a piece's results, of the first argument's type.
/// `for_each_part(visit)` calls
///   `visit(state, part)` for each part of a segment in the piece, with the state before that part.
template <class State, class Fold, class Emit>
Column scan(const WindowCall& call, Fold fold, Emit emit) {
  const std::vector<RowRange> pieces = call.pieces();
  const auto cells_of = [&](RowRange range) {
    std::vector<Array> cells;
    for (const Column& argument : call.arguments) cells.push_back(piece_of(argument, range));
    return cells;
  };
  const auto segment_begin = [&](size_t p) { return call.segments.around(pieces[p].first).begin; };

  std::vector<State> carried(pieces.size());
  const std::optional<State> earlier = state_in<State>(call.place ? call.place->states : "");
  if (earlier) carried[0] = *earlier;
  parallel_for(call.context, pieces.size() - 1, [&](int64_t p) {
    const int64_t begin = std::max(pieces[p].first, segment_begin(p + 1));
    if (begin < pieces[p + 1].first)
      carried[p + 1] = fold(cells_of({begin, pieces[p + 1].first - begin}));
  });
  for (size_t p = 1; p < pieces.size(); ++p) {
    if (!earlier && segment_begin(p) >= pieces[p - 1].first) continue;
    const State later = std::exchange(carried[p], carried[p - 1]);
    carried[p].merge(later);
  }
  const bool resumed = earlier.has_value();
  if (call.place) {
    State last = carried.back();
    last.merge(fold(cells_of(pieces.back())));
    call.place->states.assign(reinterpret_cast<const char*>(&last), sizeof last);
    if (call.place->folds_only) return call.arguments[0];
  }

  return map_pieces(call.arguments[0].type(), pieces.size(), call.context, [&](int64_t p) {
    return emit(cells_of(pieces[p]), [&](auto visit) {
      call.segments.for_each(pieces[p], [&](Segment segment, Segment part) {
        visit(resumed || segment.begin < 0 ? carried[p] : State{}, part);
      });
    });
  });
}

}  // namespace sunbear
