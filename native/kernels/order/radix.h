#pragma once

#include <vector>

#include "core/array.h"
#include "core/context.h"
#include "kernels/order/word.h"

/// Stable radix passes over words. Each looks only at the bits in which its own words differ.
namespace sunbear {

/// Words, and the row that each belongs to.
struct Entries {
  Word* words;
  Position* rows;

  Entries operator+(int64_t offset) const { return {words + offset, rows + offset}; }
};

/// The least and greatest of some words, and whether they are in order already.
struct Extent {
  Word min = ~Word{0};
  Word max = 0;
  bool sorted = true;

  static Extent of(const Word* words, int64_t count);

  /// Of these words followed by the `later` ones.
  Extent then(const Extent& later) const;
};

/// Sorts few enough entries to fit the cache. `scratch` has room for as many.
void sort_in_cache(Entries entries, int64_t count, Entries scratch);

/// Deals entries into buckets of ascending words, which a sample makes about equally full.
/// `extent` is theirs, and has two different words. Gives each bucket's start, and then `count`.
std::vector<Position> deal(Entries from, int64_t count, Extent extent, Entries to,
                           const Context& context);

}  // namespace sunbear
