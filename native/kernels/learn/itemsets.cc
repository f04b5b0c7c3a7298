#include "kernels/learn/itemsets.h"

#include <algorithm>
#include <atomic>

#include "core/parallel.h"

namespace sunbear::learn {
namespace {

/// Baskets, with the beginnings that they have in common stored once.
class PrefixTree {
 public:
  PrefixTree(std::vector<Basket> baskets, int64_t items) : last_(items, -1), counts_(items) {
    std::ranges::sort(baskets, [](const Basket& a, const Basket& b) {
      return std::ranges::lexicographical_compare(a.items, b.items);
    });
    // In this order, a basket has no more in common with any earlier one than with the last.
    std::vector<int64_t> path;
    for (const auto& [basket, count] : baskets) {
      for (size_t depth = 0; depth < basket.size(); ++depth) {
        const Position item = basket[depth];
        if (depth == path.size() || nodes_[path[depth]].item != item) {
          path.resize(depth);
          nodes_.push_back({item, depth > 0 ? path.back() : -1, last_[item], 0});
          path.push_back(last_[item] = nodes_.size() - 1);
        }
        nodes_[path[depth]].count += count;
        counts_[item] += count;
      }
    }
  }

  int64_t items() const { return counts_.size(); }
  int64_t count(Position item) const { return counts_[item]; }

  /// The tree of what comes before `item` in its baskets, and is in at least `least` of them. Those
  /// items are numbered afresh, and `kept` is given their numbers here.
  PrefixTree before(Position item, int64_t least, std::vector<Position>& kept) const {
    std::vector<int64_t> counts(item);
    size_t length = 0;
    for (int64_t end = last_[item]; end >= 0; end = nodes_[end].previous) {
      for (int64_t at = nodes_[end].parent; at >= 0; at = nodes_[at].parent, ++length)
        counts[nodes_[at].item] += nodes_[end].count;
    }
    std::vector<Position> numbers(item, -1);
    for (Position other = 0; other < item; ++other) {
      if (counts[other] < least) continue;
      numbers[other] = kept.size();
      kept.push_back(other);
    }
    // A path is read from its end, so it is written backwards.
    std::vector<Position> cells(length);
    Position* first = cells.data() + length;
    std::vector<Basket> baskets;
    for (int64_t end = last_[item]; end >= 0; end = nodes_[end].previous) {
      Position* stop = first;
      for (int64_t at = nodes_[end].parent; at >= 0; at = nodes_[at].parent) {
        if (numbers[nodes_[at].item] >= 0) *--first = numbers[nodes_[at].item];
      }
      if (first != stop) baskets.push_back({{first, stop}, nodes_[end].count});
    }
    return PrefixTree(std::move(baskets), kept.size());
  }

 private:
  struct Node {
    Position item;
    int64_t parent;
    /// The last node of the same item before this one.
    int64_t previous;
    int64_t count;
  };

  std::vector<Node> nodes_;
  std::vector<int64_t> last_;
  std::vector<int64_t> counts_;
};

/// Lists the frequent sets whose rarest item is a given one.
struct Miner {
  /// A set of more has too many subsets, each as frequent.
  static constexpr size_t kDeepest = 62;

  const Mining& mining;
  const Context& context;
  std::atomic<int64_t>& room;
  std::vector<int64_t> chosen = {};
  std::vector<int64_t> found = {};

  /// `names` has the first numbers of the tree's items.
  void extend(const PrefixTree& tree, Position item, std::span<const Position> names) {
    if (chosen.size() == kDeepest) room = -1;
    if (tree.count(item) < mining.least || --room < 0) return;
    context.check_cancelled();
    chosen.push_back(names.empty() ? item : names[item]);
    found.insert(found.end(), {tree.count(item), std::ssize(chosen)});
    found.insert(found.end(), chosen.rbegin(), chosen.rend());
    if (std::ssize(chosen) < mining.longest) {
      std::vector<Position> kept;
      const PrefixTree rest = tree.before(item, mining.least, kept);
      for (Position& other : kept) other = names.empty() ? other : names[other];
      for (Position other = 0; other < rest.items(); ++other) extend(rest, other, kept);
    }
    chosen.pop_back();
  }
};

}  // namespace

std::optional<std::vector<int64_t>> frequent_itemsets(std::vector<Basket> baskets,
                                                      const Mining& mining,
                                                      const Context& context) {
  const PrefixTree tree(std::move(baskets), mining.items);
  std::atomic<int64_t> room = mining.limit;
  std::vector<std::vector<int64_t>> lists(mining.items);
  parallel_for(context, mining.items, [&](int64_t item) {
    Miner miner{mining, context, room};
    miner.extend(tree, item, {});
    lists[item] = std::move(miner.found);
  });
  if (room < 0) return std::nullopt;
  std::vector<int64_t> all;
  for (const std::vector<int64_t>& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

}  // namespace sunbear::learn
