// What the formats share about `object` cells that hold other cells.
#pragma once

#include "kernels/functions/object_cell.h"

namespace sunbear::object {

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
    const std::string_view item = rest_.substr(4, read_big_endian(rest_, 0, 4));
    rest_.remove_prefix(4 + item.size());
    return item;
  }

 private:
  std::string_view rest_;
};

/// Whether two cells can be an interval's ends: numbers, durations or times of one zone, in order.
inline bool are_ends(std::string_view left, std::string_view right) {
  const Cell a(left), b(right);
  if (a.tag() != b.tag()) return false;
  if (a.tag() == Tag::Number) return a.number() <= b.number();
  const bool alike = a.tag() == Tag::Timestamp ? a.zone() == b.zone() : a.tag() == Tag::Timedelta;
  return alike && left <= right;
}

}  // namespace sunbear::object
