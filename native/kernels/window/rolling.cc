// Statistics of rolling and expanding windows. As in pandas, an infinity counts as missing.
#include <vector>

#include "kernels/window/order_statistics.h"
#include "kernels/window/scan.h"
#include "kernels/window/slide.h"
#include "kernels/window/statistics.h"
#include "simd/lanes.h"

namespace sunbear {
namespace {

struct Thresholds {
  double min_periods;
  double ddof;

  explicit Thresholds(const Spec& options)
      : min_periods(options["minPeriods"].count()), ddof(options["ddof"].integer_or(1)) {}
};

/// Gives a state the rows of some arrays, and reads its result.
template <class State>
class Feeder {
 public:
  static constexpr size_t kArity = std::is_base_of_v<JointSpread, State> ? 2 : 1;

  Feeder(std::span<const Array> cells, const Spec& options)
      : x_(cells[0].data<double>()), y_(cells[kArity - 1].data<double>()), thresholds_(options) {}

  void append(State& state, int64_t i) const {
    if constexpr (kArity == 2) {
      if (std::isfinite(x_[i]) && std::isfinite(y_[i])) state.add(x_[i], y_[i]);
    } else {
      if (std::isfinite(x_[i])) state.add(x_[i]);
    }
  }

  void prepend(State& state, int64_t i) const {
    if constexpr (requires { state.prepend(0.0); }) {
      if (std::isfinite(x_[i])) state.prepend(x_[i]);
    } else {
      append(state, i);
    }
  }

  double result(const State& state) const {
    if constexpr (kArity == 2)
      return state.x.count >= thresholds_.min_periods ? state.result(thresholds_.ddof) : kNaN;
    else
      return state.count >= thresholds_.min_periods ? state.result(thresholds_.ddof) : kNaN;
  }

 private:
  const double* x_;
  const double* y_;
  Thresholds thresholds_;
};

/// A window is a suffix of the cells before some middle and a prefix of those from it on. A block
/// is the rows that can share a middle: from row `first`, whose window ends there, until a window
/// begins past it. So each cell is added twice and each row takes one merge, however wide the
/// windows are.
/// @param suffixes Room for one of each length.
/// @return The first row of the next block.
template <class State>
[[gnu::noinline]] int64_t roll_block(const Stretch& stretch, int64_t first,
                                     const Feeder<State> feeder, State* __restrict suffixes,
                                     double* __restrict out) {
  const int64_t middle = stretch.ends[first];
  State suffix = suffixes[0] = {};
  for (int64_t cell = middle - 1, begin = stretch.begins[first]; cell >= begin; --cell) {
    feeder.prepend(suffix, cell);
    suffixes[middle - cell] = suffix;
  }
  State prefix;
  int64_t i = first;
  for (int64_t end = middle; i < stretch.rows && stretch.begins[i] <= middle; ++i) {
    for (; end < stretch.ends[i]; ++end) feeder.append(prefix, end);
    State window = suffixes[middle - stretch.begins[i]];
    window.merge(prefix);
    out[i] = feeder.result(window);
  }
  return i;
}

/// Whether the windows of `count` rows from `first` on each move by one cell, as does the next.
bool is_steady(const Stretch& stretch, int64_t first, int64_t count) {
  if (first + count > stretch.rows) return false;
  const Position checked = std::min(count + 1, stretch.rows - first);
  const Position* begins = stretch.begins + first;
  const Position* ends = stretch.ends + first;
  const auto astray = [=](Position i) {
    return ((begins[i] - i) ^ begins[0]) | ((ends[i] - i) ^ ends[0]);
  };
  if (astray(checked - 1)) return false;
  Position any = 0;
  for (Position i = 0; i < checked; ++i) any |= astray(i);
  return any == 0;
}

/// `roll_block` for consecutive blocks of steady windows, one in each lane. The results are the
/// same to the bit, so they do not depend on how many lanes there are.
template <class V, class State>
void roll_lanes(const double* cells, int64_t width, Thresholds thresholds, State* suffixes,
                double* out) {
  const auto add = [=](State& state, int64_t cell) {
    const V x = simd::load_strided<V>(cells + cell, width + 1);
    state.add(x, x * 0 == 0);
  };
  State suffix = suffixes[0] = {};
  for (int64_t length = 1; length <= width; ++length) {
    // The lanes write in an order that the processor cannot foresee.
    __builtin_prefetch(out + simd::kDoubles<V> * length, 1);
    add(suffix, width - length);
    suffixes[length] = suffix;
  }
  State prefix;
  for (int64_t i = 0; i <= width; ++i) {
    if (i > 0) add(prefix, width + i - 1);
    State window = suffixes[width - i];
    window.merge(prefix);
    const V result = window.result(thresholds.ddof);
    simd::store_strided(out + i, width + 1,
                        simd::missing_unless(window.count >= thresholds.min_periods, result));
  }
}

template <class State>
Column rolling(const WindowCall& call) {
  return slide(call, Feeder<State>::kArity, [&](const Stretch& stretch, double* out) {
    const Feeder<State> feeder(stretch.cells, call.options);
    const Buffer room = Buffer::of<State>(stretch.widest + 1);
    for (int64_t i = 0; i < stretch.rows;)
      i = roll_block(stretch, i, feeder, room.as<State>(), out);
  });
}

template <template <class> class StateOf>
Column rolling_in_lanes(const WindowCall& call) {
  using State = StateOf<double>;
  const Thresholds thresholds(call.options);
  return slide(call, 1, [&](const Stretch& stretch, double* out) {
    const Feeder<State> feeder(stretch.cells, call.options);
    // Blocks that run side by side have a row for each of their suffixes.
    const int64_t in_lanes = std::min(stretch.rows, simd::kMostLanes * (stretch.widest + 1));
    const Buffer room = Buffer::of<State>(std::max(in_lanes, stretch.widest + 1));
    simd::vectorized([&]<class Tag>(Tag) {
      using V = typename simd::Register<double, Tag>::Vector;
      for (int64_t i = 0; i < stretch.rows;) {
        const int64_t width = stretch.ends[i] - stretch.begins[i];
        const int64_t span = simd::kDoubles<V> * (width + 1);
        if (is_steady(stretch, i, span)) {
          const double* cells = stretch.cells[0].template data<double>() + stretch.begins[i];
          roll_lanes<V>(cells, width, thresholds, room.as<StateOf<V>>(), out + i);
          i += span;
        } else {
          i = roll_block(stretch, i, feeder, room.as<State>(), out);
        }
      }
    });
  });
}

template <class State>
Column expanding(const WindowCall& call) {
  call.expect_numbers(Feeder<State>::kArity);
  const auto fold = [&](std::span<const Array> cells) {
    const Feeder<State> feeder(cells, call.options);
    State state;
    for (int64_t i = 0; i < cells[0].length; ++i) feeder.append(state, i);
    return state;
  };
  return scan<State>(call, fold, [&](std::span<const Array> cells, auto for_each_part) {
    const Array results = Array::of<double>(cells[0].length);
    for_each_part([feeder = Feeder<State>(cells, call.options), out = results.data<double>()](
                      State state, Segment part) {
      for (int64_t i = part.begin; i < part.end; ++i) {
        feeder.append(state, i);
        out[i] = feeder.result(state);
      }
    });
    return results;
  });
}

/// A window that expands needs no halo, which would be all the rows before it.
template <class State>
Column statistic(const WindowCall& call) {
  return call.options["expanding"].flag() ? expanding<State>(call) : rolling<State>(call);
}

template <template <class> class StateOf>
Column statistic(const WindowCall& call) {
  return call.options["expanding"].flag() ? expanding<StateOf<double>>(call)
                                          : rolling_in_lanes<StateOf>(call);
}

constexpr struct {
  std::string_view name;
  Column (*run)(const WindowCall&);
} kStatistics[] = {
    {"corr", statistic<statistics::Correlation>},
    {"cov", statistic<statistics::Covariance>},
    {"first", statistic<statistics::End<false>>},
    {"kurt", statistic<statistics::Kurtosis>},
    {"last", statistic<statistics::End<true>>},
    {"max", statistic<statistics::Max>},
    {"mean", statistic<statistics::Mean>},
    {"min", statistic<statistics::Min>},
    {"nunique", rolling_nunique},
    {"quantile", rolling_quantile},
    {"rank", rolling_rank},
    {"skew", statistic<statistics::Skewness>},
    {"sum", statistic<statistics::Sum>},
    {"var", statistic<statistics::Variance>},
};

}  // namespace

Column window_rolling(const WindowCall& call) {
  return call.options["statistic"].choose(kStatistics).run(call);
}

}  // namespace sunbear
