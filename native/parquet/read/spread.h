#pragma once

#include "core/array.h"

namespace sunbear::parquet::reader {

/// `length` cells, which are missing where a bit is clear. `dense` has one for each bit that is
/// set.
Array spread(Array dense, const Buffer& validity, int64_t length);

}  // namespace sunbear::parquet::reader
