#pragma once

#include "cuda/packing.h"

namespace sunbear::gpu {

/// Finds the first row that has a key. A missing key equals a missing key.
///
/// Keys that pack into few bits index the slots directly, and others are hashed into them. All
/// threads insert at once and the lowest row wins, so the result does not depend on their timing.
struct KeyTable {
  std::vector<Column> keys;
  Packing packing;
  /// A row, or all ones.
  Vector<uint32_t> slots;
  /// Each row's packed words, side by side. Direct slots need none.
  Vector<uint64_t> words;
  bool direct;
};

/// Rows with equal keys, numbered in order of first appearance.
struct Groups {
  Vector<int32_t> ids;
  Vector<int32_t> first_rows;

  int64_t count() const { return first_rows.size(); }
};

/// @param unique Set to whether no key comes twice.
KeyTable index_rows(Columns keys, bool& unique);

/// Int32: for each row of `keys`, the table's first row that equals it, or missing.
Column match(const KeyTable& table, Columns keys);

Groups group_rows(Columns keys);

/// From each left row's `match`: the left and the right row of every pair, in that order.
/// @param row_bytes What each pair will take once it is gathered.
std::vector<Column> pairs(const KeyTable& table, const Column& matches, bool keep_unmatched,
                          int64_t row_bytes);

/// A mask that keeps each group's rows with its first `count` distinct values of `key`, or more.
Column leaders(const Groups& groups, const Column& key, Direction way, int64_t count);

}  // namespace sunbear::gpu
