#include "kernels/order/rank.h"

#include <numeric>
#include <vector>

#include "core/parallel.h"

namespace sunbear {
namespace {

/// Cuts `count` places into runs: one starts at 0, and wherever `starts_run(i)`.
class Runs {
 public:
  template <class Test>
  Runs(int64_t count, const Context& context, Test starts_run) {
    const int64_t size = context.chunk_rows;
    const Buffer marks = Buffer::allocate(count);
    before_.resize(divide_up(count, size) + 1);
    parallel_ranges(context, count, size, [&, mark = marks.as<bool>()](int64_t begin, int64_t end) {
      int64_t runs = 0;
      for (int64_t i = begin; i < end; ++i) runs += mark[i] = i == 0 || starts_run(i);
      before_[begin / size + 1] = runs;
    });
    std::partial_sum(before_.begin(), before_.end(), before_.begin());
    starts_ = Buffer::of<Position>(before_.back() + 1);
    starts_.as<Position>()[before_.back()] = count;
    parallel_ranges(context, count, size, [&, mark = marks.as<bool>()](int64_t begin, int64_t end) {
      Position* out = starts_.as<Position>() + before_[begin / size];
      for (int64_t i = begin; i < end; ++i) {
        if (mark[i]) *out++ = i;
      }
    });
  }

  int64_t start(int64_t run) const { return starts_.as<Position>()[run]; }

  /// The run that holds `place`. It is `from` or a later one, and is found sooner if it is near.
  int64_t holding(int64_t place, int64_t from = 0) const {
    const Position* starts = starts_.as<Position>();
    const int64_t end = std::min(before_.back(), from + (place - starts[from]) + 1);
    return std::upper_bound(starts + from, starts + end, place) - starts - 1;
  }

 private:
  std::vector<int64_t> before_;
  Buffer starts_;
};

/// The rank, within its partition, of the `own`th cell, which ties with those from `first` to
/// `last` and has `distinct` values up to its own. All count from 1.
double rank_of(Ranking::Method method, int64_t own, int64_t first, int64_t last, int64_t distinct) {
  switch (method) {
    case Ranking::Method::Min: return first;
    case Ranking::Method::Max: return last;
    case Ranking::Method::First: return own;
    case Ranking::Method::Dense: return distinct;
    default: return 0.5 * (first + last);
  }
}

}  // namespace

Array rank_cells(const SortKey& key, const std::optional<Array>& partitions, Ranking ranking,
                 const Context& context) {
  const Array cells = counted(key.cells);
  std::vector<SortKey> keys{key};
  if (partitions) keys.insert(keys.begin(), {*partitions});
  const Ordering ordering = sort_with_ties(keys, context);
  const Position* rows = ordering.rows.data<Position>();
  const uint8_t* tied = ordering.ties.as<uint8_t>();
  const Position* ids = partitions ? partitions->data<Position>() : nullptr;
  const Runs ties(cells.length, context, [=](int64_t i) { return !tied[i]; });
  const Runs parts(cells.length, context,
                   [=](int64_t i) { return ids && !tied[i] && ids[rows[i]] != ids[rows[i - 1]]; });

  const Array ranks = Array::of<double>(cells.length);
  parallel_ranges(context, cells.length, context.chunk_rows, [&](int64_t begin, int64_t end) {
    int64_t tie = ties.holding(begin);
    for (int64_t part = parts.holding(begin), i = begin; i < end; ++part) {
      const int64_t start = parts.start(part);
      const int64_t stop = parts.start(part + 1);
      const int64_t first_tie = ties.holding(start, start < begin ? 0 : tie);
      const bool unranked = ranking.skip_missing && !cells.is_valid(rows[stop - 1]);
      const int64_t end_tie = ties.holding(stop - 1, first_tie) + !unranked;
      const int64_t ranked_stop = ties.start(end_tie);
      const int64_t most =
          ranking.method == Ranking::Method::Dense ? end_tie - first_tie : ranked_stop - start;
      for (const int64_t last = std::min(stop, end); i < last; ++i) {
        tie += i > begin && !tied[i];
        const double rank = rank_of(ranking.method, i - start + 1, ties.start(tie) - start + 1,
                                    ties.start(tie + 1) - start, tie - first_tie + 1);
        ranks.data<double>()[rows[i]] = i >= ranked_stop ? std::numeric_limits<double>::quiet_NaN()
                                        : ranking.fraction ? rank / most
                                                           : rank;
      }
    }
  });
  return ranks;
}

}  // namespace sunbear
