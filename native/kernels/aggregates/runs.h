#pragma once

#include <span>
#include <vector>

#include "core/array.h"

namespace sunbear {

/// If rows mostly have the group of the row before, as in sorted data: where each run of one group
/// starts, and then where the last ends. Otherwise empty.
///
/// Updating one state row after row waits on memory each time, while a run is a plain reduction.
std::vector<int64_t> long_runs(std::span<const Position> ids);

}  // namespace sunbear
