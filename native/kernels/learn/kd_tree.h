#pragma once

#include <algorithm>
#include <compare>
#include <span>
#include <vector>

#include "core/buffer.h"
#include "core/context.h"

namespace sunbear::learn {

/// A k-d tree in one run of doubles, which a column can hold. Each node halves its parent's points,
/// so the shape follows from their number alone, and no address is read from the cells.
class KdTree {
 public:
  /// The points at the places from `begin` up to `end`. The root is number 1.
  struct Node {
    int64_t number, begin, end;

    bool is_leaf() const { return end - begin <= kLeaf; }
    int64_t middle() const { return (begin + end) / 2; }
    Node left() const { return {2 * number, begin, middle()}; }
    Node right() const { return {2 * number + 1, middle(), end}; }
  };

  /// Of two points at one distance, the earlier row is the nearer.
  struct Neighbor {
    double distance, row;

    auto operator<=>(const Neighbor&) const = default;
  };

  /// The doubles in a tree of `count` points.
  static int64_t cells_for(int64_t count, int64_t width);

  /// Lays out a tree of some finite points, which are given row by row.
  static Buffer build(const double* points, int64_t count, int64_t width, const Context& context);

  KdTree(const double* cells, int64_t count, int64_t width)
      : cells_(cells), count_(count), width_(width) {}

  Node root() const { return {1, 0, count_}; }
  /// More than any node's number.
  int64_t nodes() const { return nodes_for(count_); }

  const double* point(int64_t place) const { return cells_ + place * (width_ + 1); }
  double row(int64_t place) const { return point(place)[width_]; }

  /// Squared, as all distances here are.
  double distance(const double* from, int64_t place) const {
    const double* to = point(place);
    double sum = 0;
    for (int64_t j = 0; j < width_; ++j) sum += (from[j] - to[j]) * (from[j] - to[j]);
    return sum;
  }

  /// No point of the node is nearer than this.
  Neighbor bound(const double* from, Node node) const {
    const double* low = box(node);
    const double* high = low + width_;
    double sum = 0;
    for (int64_t j = 0; j < width_; ++j) {
      const double gap = from[j] - std::min(std::max(from[j], low[j]), high[j]);
      sum += gap * gap;
    }
    return {sum, high[width_]};
  }

  /// Fills `found` with the nearest points, nearest first. There are at least as many.
  void nearest(const double* from, std::span<Neighbor> found) const;

  /// The points within a distance. It stops counting once it has `enough`.
  int64_t count_within(const double* from, double reach, int64_t enough, Node node) const;

  /// The place where a point falls, `levels` down. Searches from nearby places share the cache.
  int64_t place_near(const double* from, int levels) const;

 private:
  static constexpr int64_t kLeaf = 16;

  static int64_t nodes_for(int64_t count);

  /// The lowest coordinates, the highest, and the earliest row.
  const double* box(Node node) const { return point(count_) + node.number * (2 * width_ + 1); }

  [[gnu::always_inline]] void prefetch_below(Node node) const;
  void search(const double* from, Node node, std::span<Neighbor> heap) const;
  void split(Node node);

  const double* cells_;
  int64_t count_;
  int64_t width_;
};

}  // namespace sunbear::learn
