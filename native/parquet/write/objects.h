#pragma once

#include "parquet/write/leaf.h"

namespace sunbear::parquet::write {

/// The values at the end of the leaf's steps, with the levels that say where each was.
Cells shred(const Leaf& leaf, std::span<const Array> pieces);

}  // namespace sunbear::parquet::write
