#pragma once

#include <functional>
#include <vector>

#include "kernels/window/window.h"

namespace sunbear {

/// Consecutive rows, and the cells that their windows cover.
struct Stretch {
  int64_t rows;
  /// Float64, for each argument.
  std::vector<Array> cells;
  /// Each row's window in `cells`. Neither end ever moves back, and `begins[i] <= ends[i]`.
  const Position* begins;
  const Position* ends;
  int64_t widest;
};

/// Cuts the rows into stretches, each of which borrows a halo from its neighbours, and has
/// `compute` write a number for each row. A stretch is at least as long as a window, so no window
/// is so wide that halos are most of the work.
///
/// The window of row `i` runs from `i + from` up to `i + to`, within its segment. Those two are
/// options; or else Int64 arguments, after the first `arity`.
Column slide(const WindowCall& call, size_t arity,
             const std::function<void(const Stretch&, double* out)>& compute);

}  // namespace sunbear
