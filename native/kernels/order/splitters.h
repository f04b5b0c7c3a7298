#pragma once

#include <span>
#include <vector>

#include "kernels/order/sort.h"

namespace sunbear {

/// Rows that cut an order into even ranges. Each bucket's rows sort before the next one's, and rows
/// that equal a splitter have a bucket to themselves, so a very common key unbalances no other.
class Splitters {
 public:
  /// Takes `count` rows of a sample, which has a row and a key at least.
  Splitters(std::span<const SortKey> sample, int64_t count, const Context& context);

  int64_t buckets() const { return 2 * keys_[0].cells.length + 1; }

  /// Int32: the bucket of each row of `keys`, whose types are those of the sample.
  Array classify(std::span<const Array> keys) const;

 private:
  std::vector<SortKey> keys_;
};

}  // namespace sunbear
