#pragma once

#include "core/array.h"
#include "core/spec.h"

namespace sunbear::parquet::reader {

/// Takes physical values, of which none is missing, through some steps to the cells they stand for.
/// A step is a conversion of Parquet's own (`as`), or any function of one argument (`fn`).
Array converted(Array values, const Spec& steps);

}  // namespace sunbear::parquet::reader
