#pragma once

#include <algorithm>
#include <span>

#include "core/column.h"

namespace sunbear {

/// The cells from `begin` up to `end`.
struct Segment {
  int64_t begin;
  int64_t end;
};

/// Cuts a sequence of cells into segments, which no window crosses. The cuts repeat with a period,
/// so that a block of a million columns needs no list of them.
class Segments {
 public:
  /// `starts`, if given, rise from 0 to `period`, and outlive this.
  explicit Segments(int64_t period, std::span<const Position> starts = {})
      : period_(period), starts_(starts) {}

  /// The segment that holds `cell`.
  Segment around(int64_t cell) const {
    const int64_t base = cell - cell % period_;
    if (starts_.empty()) return {base, base + period_};
    const auto next = std::ranges::upper_bound(starts_, cell - base);
    return {base + next[-1], base + next[0]};
  }

  /// Calls `visit(segment, part)`, in order, for each segment with a part in `range`. Both are
  /// counted from the first cell of `range`, so a segment may begin before 0.
  template <class Visit>
  void for_each(RowRange range, Visit visit) const {
    const Position whole_period[] = {0};
    int64_t base = -(range.first % period_);
    const Position* start = starts_.empty()
                                ? whole_period
                                : std::to_address(std::ranges::upper_bound(starts_, -base)) - 1;
    for (int64_t cell = 0; cell < range.count;) {
      const Segment segment{base + start[0], base + (starts_.empty() ? period_ : start[1])};
      const int64_t stop = std::min(segment.end, range.count);
      if (cell < stop) visit(segment, Segment{cell, stop});
      cell = stop;
      if (segment.end < base + period_) {
        ++start;
      } else {
        base += period_;
        if (!starts_.empty()) start = starts_.data();
      }
    }
  }

 private:
  int64_t period_;
  std::span<const Position> starts_;
};

}  // namespace sunbear
