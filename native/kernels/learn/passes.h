#pragma once

#include <functional>

#include "kernels/learn/tile.h"

namespace sunbear::learn {

/// One pass of a model over the rows: a fixed number of totals, to which each row adds its terms.
/// lib/engine/learning.ts says what each takes and gives.
struct Pass {
  int64_t totals;
  /// Adds the terms of some rows. Any number of threads may call it at once.
  std::function<void(std::span<const Array> blocks, double* totals)> add;
};

/// The pass that `spec` names, over blocks of these widths, which must outlive it.
Pass make_pass(const Spec& spec, std::span<const int64_t> widths);

}  // namespace sunbear::learn
