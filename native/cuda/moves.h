#pragma once

#include "cuda/column.h"

/// Kernels that only move cells. Where there is a `width`, a row is that many consecutive cells.
namespace sunbear::gpu {

/// The rows at `positions`; missing where the position is. One out of range raises the alarm.
Column gather(const Column& values, const Column& positions, int64_t width = 1);

/// The rows where a mask is true, and not missing.
Vector<int32_t> select(const Column& mask);

/// Each cell `times` times over.
Column repeat_each(const Column& values, int64_t times);

/// Some columns of a block.
Column pick(const Column& block, const std::vector<int32_t>& columns);

/// Blocks of one type and height side by side as one, or the transpose of that.
Column pack(Columns blocks, bool transposed = false);

}  // namespace sunbear::gpu
