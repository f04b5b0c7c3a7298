#pragma once

#include <optional>
#include <vector>

#include "kernels/functions/function.h"

namespace sunbear {

/// The shape of some blocks side by side, checked against the `widths` parameter of their call.
struct Blocks {
  std::vector<int64_t> widths;
  int64_t total_width = 0;
  int64_t rows = 0;

  Blocks(Arguments in, const Spec& call);
};

/// The sum, mean, min or max of each row's numbers, with a row to each SIMD lane. It gives what the
/// accumulator of that name would, or nothing if that must do the work.
std::optional<Array> fold_rows(std::string_view aggregate, Arguments in, const Blocks& blocks);

}  // namespace sunbear
