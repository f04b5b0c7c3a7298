#include "kernels/window/order_statistics.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "kernels/aggregates/central_moments.h"
#include "kernels/aggregates/interpolation.h"
#include "kernels/order/radix.h"
#include "kernels/window/slide.h"
#include "simd/dispatch.h"

namespace sunbear {
namespace {

constexpr Position kAbsent = -1;

/// The finite cells of an array, in order. It keeps its room from one array to the next.
class SortedCells {
 public:
  explicit SortedCells(int64_t most)
      : words_(Buffer::of<Word>(2 * most)), places_(Buffer::of<Position>(3 * most)), most_(most) {}

  void assign(std::span<const double> cells) {
    const Entries entries{words_.as<Word>(), places_.as<Position>()};
    Position* ranks = entries.rows + 2 * most_;
    cells_ = cells.data();
    Position size = 0;
    for (Position cell = 0; cell < std::ssize(cells); ++cell) {
      const double value = cells[cell];
      entries.words[size] = word_of(value);
      entries.rows[size] = cell;
      ranks[cell] = kAbsent;
      size += std::isfinite(value);
    }
    sort_in_cache(entries, size, entries + most_);
    for (Position rank = 0; rank < size; ++rank) ranks[entries.rows[rank]] = rank;
    size_ = size;
  }

  Position size() const { return size_; }
  /// Each cell has a rank of its own, or `kAbsent`.
  Position rank_of(Position cell) const { return places_.as<Position>()[2 * most_ + cell]; }
  double value_at(Position rank) const { return cells_[places_.as<Position>()[rank]]; }
  bool repeats(Position rank) const {
    return rank > 0 && words_.as<Word>()[rank] == words_.as<Word>()[rank - 1];
  }

 private:
  Buffer words_, places_;
  int64_t most_;
  const double* cells_ = nullptr;
  Position size_ = 0;
};

/// The place of the set bit that has `rank` others below it.
inline int select_bit(uint64_t word, int rank, simd::Baseline) {
  for (; rank > 0; --rank) word &= word - 1;
  return std::countr_zero(word);
}

#ifdef SUNBEAR_X86
[[SUNBEAR_AVX2]] inline int select_bit(uint64_t word, int rank, simd::Avx2) {
  return std::countr_zero(__builtin_ia32_pdep_di(uint64_t{1} << rank, word));
}
#endif

/// Past this width the longest walks of `RankBits` are slow, and a tree takes over.
constexpr int64_t kWidestWalk = 4096;

/// Some sorted cells, as a bit for each. A quantile moves little from one window to the next, so
/// `select` walks from the word where it last stopped.
template <class Tag>
class RankBits {
 public:
  explicit RankBits(const SortedCells& sorted)
      : sorted_(sorted), words_(bits::words(sorted.size())) {}

  void change(Position cell, int by) {
    const Position rank = sorted_.rank_of(cell);
    if (rank == kAbsent) return;
    size_ += by;
    words_[rank >> 6] ^= uint64_t{1} << (rank & 63);
    before_ += by * (rank >> 6 < word_);
  }

  int64_t size() const { return size_; }

  double select(int64_t rank) {
    while (rank < before_) before_ -= std::popcount(words_[--word_]);
    while (rank >= before_ + std::popcount(words_[word_]))
      before_ += std::popcount(words_[word_++]);
    return sorted_.value_at(64 * word_ + select_bit(words_[word_], rank - before_, Tag{}));
  }

 private:
  const SortedCells& sorted_;
  std::vector<uint64_t> words_;
  int size_ = 0;
  int word_ = 0;
  /// The bits that are set in the words before `word_`.
  int before_ = 0;
};

/// Some sorted cells, as a Fenwick tree of counts. Equal cells share the level of the first.
class Multiset {
 public:
  explicit Multiset(const SortedCells& sorted)
      : sorted_(sorted),
        levels_(sorted.size()),
        counts_(sorted.size()),
        tree_(std::bit_ceil(sorted.size() + size_t{1})) {
    for (Position rank = 0; rank < sorted.size(); ++rank)
      levels_[rank] = sorted.repeats(rank) ? levels_[rank - 1] : rank;
  }

  /// Puts a cell in (1) or takes it out (-1).
  void change(Position cell, int by) {
    if (!is_finite(cell)) return;
    const Position level = level_of(cell);
    size_ += by;
    distinct_ += (counts_[level] == 0) - (counts_[level] + by == 0);
    counts_[level] += by;
    for (size_t node = level + 1; node < tree_.size(); node += node & -node) tree_[node] += by;
  }

  int64_t size() const { return size_; }
  int64_t distinct() const { return distinct_; }
  bool is_finite(Position cell) const { return sorted_.rank_of(cell) != kAbsent; }
  int64_t count_equal(Position cell) const { return counts_[level_of(cell)]; }

  int64_t count_below(Position cell) const {
    int64_t below = 0;
    for (size_t node = level_of(cell); node > 0; node &= node - 1) below += tree_[node];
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
    return sorted_.value_at(level);
  }

 private:
  Position level_of(Position cell) const { return levels_[sorted_.rank_of(cell)]; }

  const SortedCells& sorted_;
  /// For each rank.
  std::vector<Position> levels_;
  std::vector<Position> counts_;
  std::vector<Position> tree_;
  int64_t size_ = 0;
  int64_t distinct_ = 0;
};

/// Writes `result(window, last)` for each row, where `last` is the window's last cell.
template <class Window, class Result>
void slide_sorted(const Stretch& stretch, int64_t min_periods, Result result, double* out) {
  // Small windows go in small batches, which are quicker to sort.
  const int64_t batch = 4 * stretch.widest + 256;
  SortedCells sorted(stretch.cells[0].length);
  for (int64_t first = 0; first < stretch.rows; first += batch) {
    const int64_t stop = std::min(first + batch, stretch.rows);
    const Position origin = stretch.begins[first];
    const double* cells = stretch.cells[0].data<double>();
    sorted.assign({cells + origin, cells + stretch.ends[stop - 1]});
    Window window(sorted);
    Position begin = 0;
    Position end = 0;
    for (int64_t i = first; i < stop; ++i) {
      while (end < stretch.ends[i] - origin) window.change(end++, 1);
      while (begin < stretch.begins[i] - origin) window.change(begin++, -1);
      out[i] = window.size() >= min_periods ? result(window, end - 1) : kNaN;
    }
  }
}

template <class Result>
Column slide_multiset(const WindowCall& call, int64_t fewest, Result result) {
  const int64_t min_periods = std::max(fewest, call.options["minPeriods"].count());
  return slide(call, 1, [&](const Stretch& stretch, double* out) {
    slide_sorted<Multiset>(stretch, min_periods, result, out);
  });
}

/// Where among its ties a cell is placed: from 0, the first, to 1.
constexpr struct {
  std::string_view name;
  double share;
} kTies[] = {{"average", 0.5}, {"max", 1}, {"min", 0}};

}  // namespace

Column rolling_nunique(const WindowCall& call) {
  return slide_multiset(call, 0,
                        [](const Multiset& window, Position) { return window.distinct(); });
}

Column rolling_quantile(const WindowCall& call) {
  const double q = call.options["q"].number();
  expect(q >= 0 && q <= 1, "a quantile from 0 to 1");
  const Interpolation interpolation = call.options["interpolation"].choose(kInterpolations).value;
  const int64_t min_periods = std::max<int64_t>(1, call.options["minPeriods"].count());
  const auto quantile = [=](auto& window, Position) {
    const Target target(window.size(), q, interpolation);
    const double low = window.select(target.rank);
    const double high = target.fraction > 0 ? window.select(target.rank + 1) : low;
    return between(low, high, target.fraction);
  };
  return slide(call, 1, [&](const Stretch& stretch, double* out) {
    if (stretch.widest > kWidestWalk)
      return slide_sorted<Multiset>(stretch, min_periods, quantile, out);
    simd::vectorized(
        [&]<class Tag>(Tag) { slide_sorted<RankBits<Tag>>(stretch, min_periods, quantile, out); });
  });
}

Column rolling_rank(const WindowCall& call) {
  const double share = call.options["method"].choose(kTies).share;
  const bool ascending = call.options["ascending"].flag();
  const bool as_fraction = call.options["pct"].flag();
  return slide_multiset(call, 1, [=](const Multiset& window, Position last) {
    if (!window.is_finite(last)) return kNaN;
    const int64_t ties = window.count_equal(last);
    const int64_t below = window.count_below(last);
    const double rank = (ascending ? below : window.size() - below - ties) + 1 + share * (ties - 1);
    return as_fraction ? rank / window.size() : rank;
  });
}

}  // namespace sunbear
