#pragma once

#include <span>

#include "core/array.h"
#include "core/context.h"

namespace sunbear {

class KeyIndex;

/// Rows with equal keys, numbered in order of first appearance. Missing is a key like any other.
struct Groups {
  /// Int32: each row's group.
  Array ids;
  /// Int32: each group's first row.
  Array firsts;

  int64_t count() const { return firsts.length; }
};

/// There is at least one key, and all have the same length.
Groups group_rows(std::span<const Array> keys, const Context& context);

/// The same in one pass with no hashing, for one thread and fewer possible keys than rows.
std::optional<Groups> group_few(std::span<const Array> keys, const Context& context);

/// Plain text, which is not empty, with a dictionary.
Array dictionary_encoded(const Array& text, const Context& context);

/// The groups of the indexed rows.
Groups groups_of(const KeyIndex& index, const Context& context);

}  // namespace sunbear
