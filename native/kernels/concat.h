#pragma once

#include <span>
#include <vector>

#include "core/column.h"
#include "core/context.h"

namespace sunbear {

/// One array with the cells of all `parts`, which are of `type`. A single part is shared.
/// Encoded text stays encoded, over one dictionary, if every part is and that is the smaller form.
Array concat(Type type, std::span<const Array> parts, const Context& context);

/// All of a column's cells as one array, for random access.
Array contiguous(const Column& column, const Context& context);

/// A column of `chunks`, with runs of small ones joined so that later morsels are worth their cost.
Column coalesce(Type type, std::vector<Array> chunks, int64_t width, const Context& context);

/// A column that shares `array` in chunks of a morsel, sealed in parallel.
Column chunked(const Array& array, int64_t width, const Context& context);

}  // namespace sunbear
