#pragma once

#include "parquet/write/leaf.h"

namespace sunbear::parquet::write {

struct Dictionary {
  Array entries;
  /// A uint32 for each value.
  Buffer codes;
  /// The entries that some value is.
  Array used;
};

/// The distinct values in order of appearance, if they are few enough to pay. For categories, all
/// of them in their own order: that is how readers learn it. The cut into arrays makes no
/// difference.
std::optional<Dictionary> dictionary_of(const Leaf& leaf, const Cells& cells);

}  // namespace sunbear::parquet::write
