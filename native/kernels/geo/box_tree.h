#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace sunbear::geo {

struct Point {
  double x, y;
};

/// It starts empty. NaN adds nothing to it.
struct Box {
  double west = INFINITY, south = INFINITY, east = -INFINITY, north = -INFINITY;

  void add(const Box& other) {
    *this = {std::min(west, other.west), std::min(south, other.south), std::max(east, other.east),
             std::max(north, other.north)};
  }
  void add(Point p) { add(Box{p.x, p.y, p.x, p.y}); }

  /// Whether it meets the ray that goes east from a point.
  bool meets_ray(Point p) const { return (south <= p.y) & (p.y <= north) & (p.x <= east); }
  bool holds(Point p) const { return meets_ray(p) & (west <= p.x); }
};

/// A packed R-tree: the leaves' boxes, then a box for each `kFan` of those, and so on up. Its shape
/// follows from the number of leaves, so it has no pointers to check.
class BoxTree {
 public:
  static constexpr int kShift = 3;
  static constexpr int64_t kFan = 1 << kShift;

  explicit BoxTree(int64_t leaves) : starts_{0, leaves} {
    for (int64_t count = leaves; count > kFan;) {
      count = (count + kFan - 1) / kFan;
      starts_.push_back(starts_.back() + count);
    }
  }

  int64_t boxes() const { return starts_.back(); }

  /// Writes the boxes above the leaves.
  void fill(Box* boxes) const {
    std::fill(boxes + starts_[1], boxes + starts_.back(), Box{});
    for (size_t level = 0; level + 2 < starts_.size(); ++level) {
      for (int64_t at = starts_[level]; at < starts_[level + 1]; ++at)
        boxes[starts_[level + 1] + (at - starts_[level]) / kFan].add(boxes[at]);
    }
  }

  /// Calls `visit(leaf)` for those from `first` to `last`, both included, whose boxes pass `test`.
  template <class Test, class Visit>
  void search(const Box* boxes, int64_t first, int64_t last, Test test, Visit visit) const {
    const auto descend = [&](auto& again, int level, int64_t from, int64_t to) -> void {
      const int shift = kShift * level;
      for (int64_t at = std::max(from, first >> shift); at <= std::min(to, last >> shift); ++at) {
        if (!test(boxes[starts_[level] + at])) continue;
        if (level == 0)
          visit(at);
        else
          again(again, level - 1, at * kFan, at * kFan + kFan - 1);
      }
    };
    int level = 0;
    while ((last >> kShift * level) - (first >> kShift * level) >= kFan) ++level;
    descend(descend, level, 0, last);
  }

 private:
  std::vector<int64_t> starts_;
};

}  // namespace sunbear::geo
