#pragma once

#include "parquet/write/leaf.h"

/// Parquet's plain encoding of a leaf's values, none of which is missing.
namespace sunbear::parquet::write {

/// The bytes of the cells of Text that are not missing.
int64_t text_bytes(const Array& text);

/// At least what `put_plain` writes.
int64_t plain_bound(std::span<const Array> values);

/// Returns the end of what it wrote. `out` lies in a `Buffer`, whose padding may be used.
uint8_t* put_plain(uint8_t* out, const Leaf& leaf, std::span<const Array> values);

/// The least and the greatest value, as statistics spell them.
struct Extremes {
  std::string min;
  std::string max;
};

/// Nothing if there are no values, or if either is too long to be worth a place in the footer.
std::optional<Extremes> extremes_of(const Leaf& leaf, std::span<const Array> values);

}  // namespace sunbear::parquet::write
