#pragma once

#include "kernels/functions/object_cell.h"
#include "parquet/write/leaf.h"

namespace sunbear::parquet::write {

/// Containers within containers.
constexpr size_t kDeepest = 32;

/// The items of a list; or of a struct or map, where they alternate between key and value.
class Items {
 public:
  explicit Items(std::string_view cell) : rest_(cell.substr(1)) {}

  bool empty() const { return rest_.size() < 4; }

  /// No bytes for a missing item, or past the end.
  std::string_view take() {
    if (empty()) return {};
    const std::string_view item = rest_.substr(4, object::read_big_endian(rest_, 0, 4));
    rest_.remove_prefix(4 + item.size());
    return item;
  }

 private:
  std::string_view rest_;
};

/// The values at the end of the leaf's steps, with the levels that say where each was.
Cells shred(const Leaf& leaf, std::span<const Array> pieces);

}  // namespace sunbear::parquet::write
