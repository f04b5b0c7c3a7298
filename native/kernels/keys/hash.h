#pragma once

#include <cstdint>
#include <span>

#include "core/array.h"

namespace sunbear {

/// A key as Int32, Int64 or Text cells that are equal exactly if its values are.
Array as_integers(const Array& key);

/// Hashes `count` rows from `first` on. Keys are Int64, UInt64 or Text. The seed is drawn for each
/// process, so that input cannot be made to collide; no result depends on it.
void hash_rows(std::span<const Array> keys, int64_t first, int64_t count, uint64_t* out);

/// The same with a seed that several processes have agreed on.
void hash_rows(std::span<const Array> keys, int64_t first, int64_t count, uint64_t* out,
               uint64_t seed);

/// HyperLogLog: how many different hashes there were, to within a few per cent.
class DistinctCounter {
 public:
  void add(const uint64_t* hashes, int64_t count);
  void merge(const DistinctCounter& other);
  double estimate() const;

 private:
  static constexpr int kBits = 10;
  uint8_t ranks_[1 << kBits] = {};
};

}  // namespace sunbear
