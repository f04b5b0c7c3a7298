#pragma once

#include "cuda/column.h"

namespace sunbear::gpu {

/// The result of a `window` sink that runs down a single column.
Column window(const Spec& sink, Columns arguments);

}  // namespace sunbear::gpu
