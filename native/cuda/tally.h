#pragma once

#include <algorithm>
#include <bit>

#include "cuda/column.h"
#include "cuda/launch.h"

namespace sunbear::gpu {

/// Which of some states each cell goes to.
struct States {
  /// With one state there may be none.
  Vector<int32_t> ids;
  int64_t count;
  int64_t cells;
};

/// Words for each state, which threads update with atomics. Those on one address take turns, so few
/// states are kept in many copies, as many as stay in the cache, and neighbouring cells go to
/// different ones.
struct Tally {
  Span<int32_t> ids;
  Span<uint64_t> words;
  int64_t states;
  int64_t width;
  int64_t copies;

  ON_DEVICE uint64_t& of(int64_t cell, int64_t word = 0) const {
    const int64_t state = ids.empty() ? 0 : ids[cell];
    return words[((cell & (copies - 1)) * states + state) * width + word];
  }
};

enum class Fold { Sum, Min };

/// Runs `update(tally, cell)` for every cell, and gives `width` words for each state. They start
/// as 0 for a sum, and as all ones for a minimum.
template <class Update>
Vector<uint64_t> tally(const States& states, int64_t width, Fold fold, Update update) {
  constexpr int64_t kCachedWords = 1 << 19, kMostCopies = 1 << 12;
  const int64_t size = states.count * width;
  const int64_t room = std::min(kCachedWords, states.cells / 2) / std::max<int64_t>(size, 1);
  const int64_t copies = std::bit_floor<uint64_t>(std::clamp<int64_t>(room, 1, kMostCopies));
  const uint8_t start = fold == Fold::Sum ? 0 : 0xff;
  const auto all = Vector<uint64_t>::filled(size * copies, start);
  const Tally shared{states.ids.span(), all.span(), states.count, width, copies};
  launch(states.cells, [=] ON_DEVICE(int64_t cell) { update(shared, cell); });
  if (copies == 1) return all;

  const auto folded = Vector<uint64_t>::filled(size, start);
  const Span<uint64_t> out = folded.span();
  launch(all.size(), [=] ON_DEVICE(int64_t i) {
    if (fold == Fold::Sum)
      atomic_add(out[i % size], shared.words[i]);
    else
      atomic_min(out[i % size], shared.words[i]);
  });
  return folded;
}

}  // namespace sunbear::gpu
