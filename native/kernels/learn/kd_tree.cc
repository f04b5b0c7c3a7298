#include "kernels/learn/kd_tree.h"

#include <bit>
#include <cmath>
#include <limits>

#include "core/parallel.h"

namespace sunbear::learn {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

}  // namespace

int64_t KdTree::nodes_for(int64_t count) {
  return 2 * std::bit_ceil<uint64_t>(divide_up(count, kLeaf));
}

int64_t KdTree::cells_for(int64_t count, int64_t width) {
  return count * (width + 1) + nodes_for(count) * (2 * width + 1);
}

/// Finds a node's box, and moves the lower half of its points along its longest side to the left.
void KdTree::split(Node node) {
  double* low = const_cast<double*>(box(node));
  double* high = low + width_;
  std::fill_n(low, width_, kInfinity);
  std::fill_n(high, width_, -kInfinity);
  high[width_] = kInfinity;
  for (int64_t place = node.begin; place < node.end; ++place) {
    for (int64_t j = 0; j < width_; ++j) {
      low[j] = std::min(low[j], point(place)[j]);
      high[j] = std::max(high[j], point(place)[j]);
    }
    high[width_] = std::min(high[width_], row(place));
  }
  if (node.is_leaf()) return;
  int64_t axis = 0;
  for (int64_t j = 1; j < width_; ++j) {
    if (high[j] - low[j] > high[axis] - low[axis]) axis = j;
  }

  using Key = std::pair<double, double>;
  const auto key = [&](int64_t place) { return Key{point(place)[axis], row(place)}; };
  const int64_t count = node.end - node.begin, half = node.middle() - node.begin;
  const Buffer scratch = Buffer::of<Key>(count);
  Key* keys = scratch.as<Key>();
  for (int64_t i = 0; i < count; ++i) keys[i] = key(node.begin + i);
  std::nth_element(keys, keys + half, keys + count);
  // No two keys are equal, so each half has as many strays as the other.
  for (int64_t left = node.begin, right = node.middle(); left < node.middle(); ++left) {
    if (key(left) < keys[half]) continue;
    while (!(key(right) < keys[half])) ++right;
    double* stray = const_cast<double*>(point(left));
    std::swap_ranges(stray, stray + width_ + 1, const_cast<double*>(point(right++)));
  }
}

Buffer KdTree::build(const double* points, int64_t count, int64_t width, const Context& context) {
  const Buffer cells = Buffer::filled(cells_for(count, width) * sizeof(double), 0);
  double* out = cells.as<double>();
  for (int64_t row = 0; row < count; ++row) {
    for (int64_t j = 0; j < width; ++j) expect(std::isfinite(*out++ = *points++), "finite points");
    *out++ = row;
  }
  KdTree tree(cells.as<double>(), count, width);
  const auto split_all = [&](const auto& self, Node node) -> void {
    tree.split(node);
    if (node.is_leaf()) return;
    self(self, node.left());
    self(self, node.right());
  };
  // Large nodes go a level at a time, and a small one is a task with all that is below it.
  const auto is_small = [&](Node node) {
    return node.is_leaf() || node.end - node.begin <= context.chunk_rows;
  };
  for (std::vector<Node> level{tree.root()}, next; !level.empty();
       level = std::exchange(next, {})) {
    parallel_for(context, level.size(), [&](int64_t i) {
      is_small(level[i]) ? split_all(split_all, level[i]) : tree.split(level[i]);
    });
    for (const Node node : level) {
      if (!is_small(node)) next.insert(next.end(), {node.left(), node.right()});
    }
  }
  return cells;
}

/// Each level of a large tree is a cache miss, so those two levels down are begun early.
inline void KdTree::prefetch_below(Node node) const {
  constexpr int64_t kLine = 8;
  const int64_t count = node.end - node.begin;
  if (count <= 2 * kLeaf) return;
  const auto fetch = [](const double* first, int64_t cells) {
    for (int64_t i = 0; i < std::min(cells, 32 * kLine); i += kLine) __builtin_prefetch(first + i);
  };
  fetch(box(node.left().left()), 4 * (2 * width_ + 1));
  if (count <= 4 * kLeaf) fetch(point(node.begin), count * (width_ + 1));
}

void KdTree::search(const double* from, Node node, std::span<Neighbor> heap) const {
  if (node.is_leaf()) {
    for (int64_t place = node.begin; place < node.end; ++place) {
      const Neighbor found{distance(from, place), row(place)};
      if (!(found < heap[0])) continue;
      std::pop_heap(heap.begin(), heap.end());
      heap.back() = found;
      std::push_heap(heap.begin(), heap.end());
    }
    return;
  }
  prefetch_below(node);
  const Node children[] = {node.left(), node.right()};
  const Neighbor bounds[] = {bound(from, children[0]), bound(from, children[1])};
  const bool nearer = bounds[1] < bounds[0];
  for (const bool side : {nearer, !nearer}) {
    if (bounds[side] < heap[0]) search(from, children[side], heap);
  }
}

void KdTree::nearest(const double* from, std::span<Neighbor> found) const {
  std::ranges::fill(found, Neighbor{kInfinity, kInfinity});
  search(from, root(), found);
  std::sort_heap(found.begin(), found.end());
}

int64_t KdTree::count_within(const double* from, double reach, int64_t enough, Node node) const {
  int64_t count = 0;
  if (node.is_leaf()) {
    for (int64_t place = node.begin; place < node.end; ++place)
      count += distance(from, place) <= reach;
    return count;
  }
  const Node children[] = {node.left(), node.right()};
  const double bounds[] = {bound(from, children[0]).distance, bound(from, children[1]).distance};
  const bool nearer = bounds[1] < bounds[0];
  for (const bool side : {nearer, !nearer}) {
    if (count < enough && bounds[side] <= reach)
      count += count_within(from, reach, enough - count, children[side]);
  }
  return count;
}

int64_t KdTree::place_near(const double* from, int levels) const {
  Node node = root();
  while (!node.is_leaf() && levels-- > 0)
    node = bound(from, node.right()) < bound(from, node.left()) ? node.right() : node.left();
  return node.begin;
}

}  // namespace sunbear::learn
