#pragma once

#include "cuda/column.h"

/// Products of blocks of Float64.
namespace sunbear::gpu {

/// `left` times a matrix of `width` columns, which is laid out as the CPU's `panels` sink has it.
Column dot(const Column& left, const Column& panels, int64_t width);

/// The transpose of `left`, times `right`.
Column gram(const Column& left, const Column& right);

}  // namespace sunbear::gpu
