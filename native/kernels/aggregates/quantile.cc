// Quantiles, by selection. One group is searched where it lies. Many are first dealt by their high
// bits, a few hundred ways at a time, until each group's cells are together and in the cache.
#include <cmath>
#include <utility>

#include "core/parallel.h"
#include "kernels/aggregates/gathering.h"
#include "kernels/aggregates/interpolation.h"
#include "kernels/filter.h"
#include "kernels/gather.h"
#include "kernels/order/select.h"

namespace sunbear {
namespace {

/// Counted cells, and their groups.
struct Parts {
  std::span<const Array> cells;
  std::span<const Array> ids;
};

template <class T>
class Solver {
 public:
  Solver(const Spec& call, int64_t groups)
      : q_(call["q"].number()),
        interpolation_(call["interpolation"].choose(kInterpolations).value),
        result_(Array::allocate(call["keepsType"].flag() ? type_of<T>() : Type::Float64, groups)),
        found_(groups) {
    expect(q_ >= 0 && q_ <= 1, "a quantile from 0 to 1");
  }

  void solve_one(std::span<const Array> cells, int64_t group, const Context& context) {
    int64_t count = 0;
    for (const Array& part : cells) count += part.length - part.nulls;
    if (count == 0) return;
    std::vector<Array> present(cells.begin(), cells.end());
    parallel_for(context, std::is_integral_v<T> ? cells.size() : 0, [&](int64_t p) {
      Array& part = present[p];
      if (!part.validity) return;
      Selection valid(Array::of_bits(std::exchange(part.validity, {}), part.length));
      part.nulls = 0;
      part = valid.apply(part);
    });
    const Target target(count, q_, interpolation_);
    store(group, select<T>(present, count, target.rank, context), target);
  }

  /// For parts whose groups are the `groups` from `first` on.
  void solve(Parts parts, int64_t first, int64_t groups, const Context& context) {
    const int shift = std::max<int>(0, std::bit_width(uint64_t(groups - 1)) - kFanOutBits);
    const int64_t span = int64_t{1} << shift;
    const Dealt dealt = deal(parts, first, shift, divide_up(groups, span), context);
    const auto solve_bucket = [&](int64_t b, const Context& threads) {
      const int64_t start = dealt.starts[b], count = dealt.starts[b + 1] - start;
      const int64_t group = first + b * span;
      if (count == 0) return;
      if (shift == 0 && count <= 4 * context.chunk_rows) {
        const Target target(count, q_, interpolation_);
        return store(group,
                     select_in_place(dealt.cells.template data<T>() + start, count, target.rank),
                     target);
      }
      const std::vector<Array> cells = morsels_of(dealt.cells.slice(start, count), context);
      if (shift == 0) return solve_one(cells, group, threads);
      solve({cells, morsels_of(dealt.ids.slice(start, count), context)}, group,
            std::min(span, first + groups - group), threads);
    };
    // A bucket with more than a thread's share gets all the threads.
    const int64_t share =
        std::max(4 * context.chunk_rows, dealt.cells.length / (2 * context.threads));
    const auto is_large = [&](int64_t b) { return dealt.starts[b + 1] - dealt.starts[b] > share; };
    const int64_t buckets = std::ssize(dealt.starts) - 1;
    const Context serial = context.serial();
    parallel_for(dealt.cells.length > context.chunk_rows ? context : serial, buckets,
                 [&](int64_t b) {
                   if (!is_large(b)) solve_bucket(b, serial);
                 });
    for (int64_t b = 0; b < buckets; ++b) {
      if (is_large(b)) solve_bucket(b, context);
    }
  }

  Array finish() && {
    result_.set_validity(
        bits::from_test(result_.length, [&](int64_t g) { return found_[g] != 0; }));
    return std::move(result_);
  }

 private:
  static constexpr int kFanOutBits = 8;

  /// The present cells, bucket by bucket; and their groups, if a bucket has several.
  struct Dealt {
    Array cells;
    Array ids;
    std::vector<int64_t> starts;
  };

  static std::vector<Array> morsels_of(const Array& array, const Context& context) {
    std::vector<Array> morsels;
    for (int64_t first = 0; first < array.length; first += context.chunk_rows)
      morsels.push_back(array.slice(first, std::min(context.chunk_rows, array.length - first)));
    return morsels;
  }

  static Dealt deal(Parts parts, int64_t first, int shift, int64_t buckets,
                    const Context& context) {
    const int64_t count = parts.cells.size();
    const int64_t size = std::max<int64_t>(1, divide_up(count, context.threads > 1 ? 256 : 1));
    std::vector<std::vector<int64_t>> cursors(divide_up(count, size));
    const auto each_cell = [&](auto visit) {
      parallel_ranges(context, count, size, [&](int64_t begin, int64_t end) {
        cursors[begin / size].resize(buckets);
        for (int64_t p = begin; p < end; ++p) {
          const auto see = [=, cursor = cursors[begin / size].data(), in = parts.cells[p].data<T>(),
                            id = parts.ids[p].data<Position>()](int64_t i) {
            visit(cursor[(id[i] - first) >> shift], in[i], id[i]);
          };
          const int64_t length = parts.cells[p].length;
          if (const uint8_t* valid = parts.cells[p].valid_bits())
            bits::for_each<true>(valid, length, see);
          else
            for (int64_t i = 0; i < length; ++i) see(i);
        }
      });
    };

    each_cell([](int64_t& cursor, T, Position) { ++cursor; });
    std::vector<int64_t> starts(buckets + 1);
    int64_t total = 0;
    for (int64_t b = 0; b < buckets; ++b) {
      for (std::vector<int64_t>& range : cursors) total += std::exchange(range[b], total);
      starts[b + 1] = total;
    }
    Dealt dealt{Array::of<T>(total), Array::of<Position>(shift > 0 ? total : 0), std::move(starts)};
    dealt.cells.nulls = 0;
    each_cell([cells = dealt.cells.template data<T>(),
               ids = shift > 0 ? dealt.ids.template data<Position>() : nullptr](
                  int64_t& cursor, T cell, Position id) {
      const int64_t at = cursor++;
      cells[at] = cell;
      if (ids) ids[at] = id;
    });
    return dealt;
  }

  void store(int64_t group, Neighbours<T> cells, Target target) {
    found_[group] = true;
    if (result_.type == Type::Float64)
      result_.data<double>()[group] = between(1.0 * cells.low, 1.0 * cells.high, target.fraction);
    else
      result_.data<T>()[group] = between(cells.low, cells.high, target.fraction);
  }

  const double q_;
  const Interpolation interpolation_;
  Array result_;
  std::vector<uint8_t> found_;
};

/// Takes `q` and `interpolation`. The result is Float64 unless `keepsType`.
struct Quantile final : Gathering {
  using Gathering::Gathering;

  Array finish(const Context& context) override {
    parallel_for(context, cells_.size(), [&](int64_t p) { cells_[p] = counted(cells_[p]); });
    return visit_among<double, int64_t, int32_t, uint64_t>(type_, [&]<class T>(T) {
      Solver<T> solver(call_, groups_);
      if (groups_ == 1) solver.solve_one(cells_, 0, context);
      if (groups_ > 1) solver.solve({cells_, ids_}, 0, groups_, context);
      return std::move(solver).finish();
    });
  }
};

}  // namespace

std::span<const Aggregate> quantile_aggregates() {
  static constexpr Aggregate kAggregates[] = {{"quantile", 1, gathering<Quantile>}};
  return kAggregates;
}

}  // namespace sunbear
