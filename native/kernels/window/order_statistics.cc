#include "kernels/window/order_statistics.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "kernels/aggregates/central_moments.h"
#include "kernels/aggregates/interpolation.h"
#include "kernels/window/slide.h"

namespace sunbear {
namespace {

/// Some of the finite cells of an array, as a Fenwick tree of counts over its sorted values.
class Multiset {
 public:
  explicit Multiset(std::span<const double> cells) : levels_(cells.size(), kAbsent) {
    std::vector<std::pair<double, Position>> sorted;
    sorted.reserve(cells.size());
    for (Position cell = 0; cell < std::ssize(cells); ++cell) {
      // Read once: JavaScript may overwrite it, and a NaN would lead the sort out of bounds.
      const double value = cells[cell];
      if (std::isfinite(value)) sorted.emplace_back(value, cell);
    }
    std::ranges::sort(sorted, {}, [](const auto& entry) { return entry.first; });
    values_.reserve(sorted.size());
    for (const auto& [value, cell] : sorted) {
      if (values_.empty() || values_.back() != value) values_.push_back(value);
      levels_[cell] = values_.size() - 1;
    }
    counts_.resize(values_.size());
    tree_.resize(std::bit_ceil(values_.size() + 1));
  }

  /// Puts a cell in (1) or takes it out (-1).
  void change(Position cell, int by) {
    const Position level = levels_[cell];
    if (level == kAbsent) return;
    size_ += by;
    distinct_ += (counts_[level] == 0) - (counts_[level] + by == 0);
    counts_[level] += by;
    for (size_t node = level + 1; node < tree_.size(); node += node & -node) tree_[node] += by;
  }

  int64_t size() const { return size_; }
  int64_t distinct() const { return distinct_; }
  bool is_finite(Position cell) const { return levels_[cell] != kAbsent; }
  int64_t count_equal(Position cell) const { return counts_[levels_[cell]]; }

  int64_t count_below(Position cell) const {
    int64_t below = 0;
    for (size_t node = levels_[cell]; node > 0; node &= node - 1) below += tree_[node];
    return below;
  }

  /// The value that has `rank` others before it.
  double select(int64_t rank) const {
    size_t level = 0;
    for (size_t step = tree_.size() / 2; step > 0; step /= 2) {
      const Position below = tree_[level + step];
      const int64_t passes = -int64_t{below <= rank};
      rank -= below & passes;
      level += step & passes;
    }
    return values_[level];
  }

 private:
  static constexpr Position kAbsent = -1;

  /// For each cell, its place in `values_`.
  std::vector<Position> levels_;
  std::vector<double> values_;
  std::vector<Position> counts_;
  std::vector<Position> tree_;
  int64_t size_ = 0;
  int64_t distinct_ = 0;
};

/// `result(window, last)` for each row, where `last` is the window's last cell.
template <class Result>
Column slide_sorted(const WindowCall& call, int64_t fewest, Result result) {
  const int64_t min_periods = std::max(fewest, call.options["minPeriods"].count());
  return slide(call, 1, [&](const Stretch& stretch, double* out) {
    // Small windows go in small batches, which are quicker to sort.
    const int64_t batch = 2 * stretch.widest + 64;
    for (int64_t first = 0; first < stretch.rows; first += batch) {
      const int64_t stop = std::min(first + batch, stretch.rows);
      const Position origin = stretch.begins[first];
      const double* cells = stretch.cells[0].data<double>();
      Multiset window({cells + origin, cells + stretch.ends[stop - 1]});
      Position begin = 0;
      Position end = 0;
      for (int64_t i = first; i < stop; ++i) {
        while (end < stretch.ends[i] - origin) window.change(end++, 1);
        while (begin < stretch.begins[i] - origin) window.change(begin++, -1);
        out[i] = window.size() >= min_periods ? result(window, end - 1) : kNaN;
      }
    }
  });
}

/// Where among its ties a cell is placed: from 0, the first, to 1.
constexpr struct {
  std::string_view name;
  double share;
} kTies[] = {{"average", 0.5}, {"max", 1}, {"min", 0}};

}  // namespace

Column rolling_nunique(const WindowCall& call) {
  return slide_sorted(call, 0, [](const Multiset& window, Position) { return window.distinct(); });
}

Column rolling_quantile(const WindowCall& call) {
  const double q = call.options["q"].number();
  expect(q >= 0 && q <= 1, "a quantile from 0 to 1");
  const Interpolation interpolation = call.options["interpolation"].choose(kInterpolations).value;
  return slide_sorted(call, 1, [=](const Multiset& window, Position) {
    const Target target(window.size(), q, interpolation);
    const double low = window.select(target.rank);
    const double high = target.fraction > 0 ? window.select(target.rank + 1) : low;
    return between(low, high, target.fraction);
  });
}

Column rolling_rank(const WindowCall& call) {
  const double share = call.options["method"].choose(kTies).share;
  const bool ascending = call.options["ascending"].flag();
  const bool as_fraction = call.options["pct"].flag();
  return slide_sorted(call, 1, [=](const Multiset& window, Position last) {
    if (!window.is_finite(last)) return kNaN;
    const int64_t ties = window.count_equal(last);
    const int64_t below = window.count_below(last);
    const double rank = (ascending ? below : window.size() - below - ties) + 1 + share * (ties - 1);
    return as_fraction ? rank / window.size() : rank;
  });
}

}  // namespace sunbear
