#pragma once

#include "cuda/column.h"

namespace sunbear::gpu {

/// The results of an `aggregate` sink, whose outputs have `rows` rows. That is set to their own.
std::vector<Column> aggregate(const Spec& sink, Columns outputs, int64_t& rows);

}  // namespace sunbear::gpu
