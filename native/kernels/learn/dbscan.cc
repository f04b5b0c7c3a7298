#include "core/parallel.h"
#include "kernels/learn/clustering.h"
#include "kernels/learn/kd_tree.h"

namespace sunbear::learn {
namespace {

using Node = KdTree::Node;

/// Grows clusters from core points. A point leaves the tree as it joins one, so it is found once
/// however dense its surroundings, and no list of neighbours is ever made.
class Growth {
 public:
  Growth(const KdTree& tree, double reach, const uint8_t* is_core)
      : tree_(tree),
        reach_(reach),
        is_core_(is_core),
        clusters_(Buffer::filled(tree.root().end * sizeof(Position), 0xff)),
        taken_(Buffer::filled(tree.nodes() * sizeof(Position), 0)),
        stack_(Buffer::of<Position>(tree.root().end)) {}

  Position cluster(int64_t place) const { return clusters_.as<Position>()[place]; }

  void grow(int64_t place, Position number, const Context& context) {
    number_ = number;
    take(tree_.point(place), tree_.root());
    while (waiting_ > 0) {
      context.check_cancelled();
      take(tree_.point(stack_.as<Position>()[--waiting_]), tree_.root());
    }
  }

 private:
  /// Takes the node's free points that are within reach, and gives their number.
  Position take(const double* from, Node node) {
    Position& taken = taken_.as<Position>()[node.number];
    if (taken == node.end - node.begin || tree_.bound(from, node).distance > reach_) return 0;
    Position count = 0;
    if (node.is_leaf()) {
      for (int64_t place = node.begin; place < node.end; ++place) {
        if (cluster(place) >= 0 || tree_.distance(from, place) > reach_) continue;
        clusters_.as<Position>()[place] = number_;
        if (is_core_[place]) stack_.as<Position>()[waiting_++] = place;
        ++count;
      }
    } else {
      count += take(from, node.left());
      count += take(from, node.right());
    }
    taken += count;
    return count;
  }

  const KdTree& tree_;
  double reach_;
  const uint8_t* is_core_;
  Buffer clusters_;
  /// For each node, how many of its points have a cluster.
  Buffer taken_;
  /// Core points whose surroundings are yet to be taken. The latest are in the cache.
  Buffer stack_;
  int64_t waiting_ = 0;
  Position number_ = 0;
};

}  // namespace

Array dbscan(const Array& points, int64_t width, double radius, int64_t least,
             const Context& context) {
  const int64_t count = points.length / width;
  const Buffer cells = KdTree::build(points.data<double>(), count, width, context);
  const KdTree tree(cells.as<double>(), count, width);
  const double reach = radius * radius;
  const Buffer cores = Buffer::of<uint8_t>(count), order = Buffer::of<Position>(count);
  uint8_t* is_core = cores.as<uint8_t>();
  Position* place_of = order.as<Position>();
  parallel_ranges(context, count, 256, [&](int64_t begin, int64_t end) {
    for (int64_t place = begin; place < end; ++place) {
      is_core[place] = tree.count_within(tree.point(place), reach, least, tree.root()) >= least;
      place_of[static_cast<int64_t>(tree.row(place))] = place;
    }
  });

  Growth growth(tree, reach, is_core);
  for (Position row = 0, clusters = 0; row < count; ++row) {
    const Position place = place_of[row];
    if (is_core[place] && growth.cluster(place) < 0) growth.grow(place, clusters++, context);
  }
  const Array result = Array::of<Position>(2 * count);
  for (int64_t row = 0; row < count; ++row) {
    result.data<Position>()[2 * row] = growth.cluster(place_of[row]);
    result.data<Position>()[2 * row + 1] = is_core[place_of[row]];
  }
  return result;
}

}  // namespace sunbear::learn
