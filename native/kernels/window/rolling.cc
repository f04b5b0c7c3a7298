// Statistics of rolling and expanding windows. As in pandas, an infinity counts as missing.
#include <vector>

#include "kernels/window/order_statistics.h"
#include "kernels/window/scan.h"
#include "kernels/window/slide.h"
#include "kernels/window/statistics.h"

namespace sunbear {
namespace {

/// Gives a state the rows of some arrays, and reads its result.
template <class State>
class Feeder {
 public:
  static constexpr size_t kArity = std::is_base_of_v<JointSpread, State> ? 2 : 1;

  Feeder(std::span<const Array> cells, const Spec& options)
      : x_(cells[0].data<double>()),
        y_(cells[kArity - 1].data<double>()),
        min_periods_(options["minPeriods"].count()),
        ddof_(options["ddof"].integer_or(1)) {}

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
      return state.x.count >= min_periods_ ? state.result(ddof_) : kNaN;
    else
      return state.count >= min_periods_ ? state.result(ddof_) : kNaN;
  }

 private:
  const double* x_;
  const double* y_;
  double min_periods_;
  double ddof_;
};

/// A window is a suffix of the cells before `middle` and a prefix of those from it on. When its
/// beginning passes `middle`, that moves to its end and the suffixes are folded anew. So each cell
/// is added twice and each row takes one merge, however wide the windows are.
template <class State>
void roll(const Stretch& stretch, const Feeder<State> feeder, double* out) {
  const int64_t rows = stretch.rows;
  const Position* begins = stretch.begins;
  const Position* ends = stretch.ends;
  const Position widest = simd::vectorized([=](auto) {
    Position most = 0;
    for (int64_t i = 0; i < rows; ++i) most = std::max(most, ends[i] - begins[i]);
    return most;
  });
  const Buffer room = Buffer::of<State>(int64_t{widest} + 1);
  // By their length.
  State* suffixes = room.as<State>();
  suffixes[0] = {};

  for (int64_t i = 0; i < rows;) {
    const int64_t middle = ends[i];
    State suffix;
    for (int64_t cell = middle - 1, begin = begins[i]; cell >= begin; --cell) {
      feeder.prepend(suffix, cell);
      suffixes[middle - cell] = suffix;
    }
    State prefix;
    for (int64_t end = middle; i < rows && begins[i] <= middle; ++i) {
      for (; end < ends[i]; ++end) feeder.append(prefix, end);
      State window = suffixes[middle - begins[i]];
      window.merge(prefix);
      out[i] = feeder.result(window);
    }
  }
}

template <class State>
Column rolling(const WindowCall& call) {
  return slide(call, Feeder<State>::kArity, [&](const Stretch& stretch, double* out) {
    roll(stretch, Feeder<State>(stretch.cells, call.options), out);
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

constexpr struct {
  std::string_view name;
  Column (*run)(const WindowCall&);
} kStatistics[] = {
    {"corr", statistic<statistics::Correlation>},
    {"cov", statistic<statistics::Covariance>},
    {"first", statistic<statistics::End<false>>},
    {"kurt", statistic<statistics::Kurtosis>},
    {"last", statistic<statistics::End<true>>},
    {"max", statistic<statistics::Extreme<1>>},
    {"mean", statistic<statistics::Mean>},
    {"min", statistic<statistics::Extreme<-1>>},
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
