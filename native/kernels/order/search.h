#pragma once

#include "core/column.h"
#include "core/context.h"

namespace sunbear {

/// Int64: for each of `needles`, how many cells of `sorted` are below it; with `inclusive`, how
/// many are not above it. Both have one type, and missing cells count as the greatest.
Array search_sorted(const Column& sorted, const Array& needles, bool inclusive,
                    const Context& context);

}  // namespace sunbear
