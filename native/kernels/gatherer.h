#pragma once

#include <functional>
#include <optional>

#include "core/column.h"
#include "core/context.h"

namespace sunbear {

/// A `gather` from one column, for any number of threads to call with each morsel's positions.
using Gatherer = std::function<Array(const Array& positions)>;

/// Prepares `column` to give rows of `width` cells: about `wanted` of them, if that is known.
Gatherer gatherer_of(const Column& column, int64_t width, std::optional<int64_t> wanted,
                     const Context& context);

}  // namespace sunbear
