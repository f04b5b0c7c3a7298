#pragma once

#include "codecs/codec.h"
#include "io/outlet.h"
#include "parquet/write/plain.h"

namespace sunbear::parquet::write {

struct Compression {
  Codec codec;
  std::optional<int> level;
};

/// A leaf's pages in one row group, and what the footer says of them. Sizes include page headers.
struct Chunk {
  Piece pages;
  int64_t slots = 0;
  int64_t nulls = 0;
  int64_t uncompressed_bytes = 0;
  /// Those of the first page, if that is a dictionary.
  int64_t dictionary_bytes = 0;
  std::optional<Extremes> extremes;

  Spec report() const;
};

/// The bytes depend on the cells alone, and not on how they are cut into `pieces`.
Chunk encode_chunk(const Leaf& leaf, std::span<const Array> pieces, Compression compression,
                   const Context& context);

}  // namespace sunbear::parquet::write
