#include "kernels/aggregates/central_moments.h"
#include "kernels/aggregates/compensated.h"
#include "kernels/aggregates/states.h"

namespace sunbear {
namespace {

struct Freedom {
  double ddof;
  explicit Freedom(const Spec& call) : ddof(call["ddof"].number()) {}
};

struct Variance : Spread {
  using Input = double;
  using Options = Freedom;

  /// Two passes over a morsel, which is in the cache, need no division for each cell.
  void add_all(const Array& cells) {
    const double* in = cells.data<double>();
    Spread part{.count = static_cast<double>(cells.length - counted(cells).nulls)};
    if (part.count == 0) return;
    // Measured from one of the cells, a constant's mean is exact.
    const double origin = *std::find_if(in, in + cells.length - 1, [](double x) { return x == x; });
    part.mean =
        origin +
        sum_in_lanes(cells.length, [=](int64_t i) { return in[i] - origin; }).value() / part.count;
    const auto square = [in, mean = part.mean](int64_t i) {
      return (in[i] - mean) * (in[i] - mean);
    };
    part.m2 = std::isfinite(part.mean) ? sum_in_lanes(cells.length, square).value() : kNaN;
    merge(part);
  }

  double finish(const Options& options) const { return variance(options.ddof); }
};

struct Skewness : Shape {
  using Input = double;
  double finish() const { return skewness(); }
};

struct Kurtosis : Shape {
  using Input = double;
  double finish() const { return kurtosis(); }
};

struct Covariance : JointSpread {
  using Input = double;
  using Second = double;
  using Options = Freedom;
  double finish(const Options& options) const { return covariance(options.ddof); }
};

struct Correlation : JointSpread {
  using Input = double;
  using Second = double;
  double finish() const { return correlation(); }
};

}  // namespace

std::span<const Aggregate> moment_aggregates() {
  static constexpr Aggregate kAggregates[] = {
      {"var", 1, states<Variance>},     {"skew", 1, states<Skewness>},
      {"kurt", 1, states<Kurtosis>},    {"cov", 2, states<Covariance>},
      {"corr", 2, states<Correlation>},
  };
  return kAggregates;
}

}  // namespace sunbear
