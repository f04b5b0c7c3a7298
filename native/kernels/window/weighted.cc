// Exponentially weighted statistics. The arguments are x, y, and for each row the factor by which
// earlier weights fade and the weight of the row itself; so gaps and times are the caller's
// business.
#include <cmath>

#include "kernels/aggregates/central_moments.h"
#include "kernels/window/scan.h"

namespace sunbear {
namespace {

/// Means and the covariance are kept as such, so that they outlive weights that fade to nothing.
struct Weighted {
  /// The product of the factors so far: what is left of the rows before these.
  double retained = 1;
  double count = 0;
  double weight = 0;
  double squared_weight = 0;
  double sum = 0;
  double mean_x = 0;
  double mean_y = 0;
  double covariance = 0;

  void merge(const Weighted& later) {
    retained *= later.retained;
    const double earlier = weight * later.retained;
    weight = earlier + later.weight;
    squared_weight = squared_weight * later.retained * later.retained + later.squared_weight;
    sum = sum * later.retained + later.sum;
    if (later.count == 0) return;
    count += later.count;
    if (earlier == 0) {
      mean_x = later.mean_x;
      mean_y = later.mean_y;
      covariance = later.covariance;
      return;
    }
    const double old_share = earlier / weight;
    const double share = later.weight / weight;
    const double dx = later.mean_x - mean_x;
    const double dy = later.mean_y - mean_y;
    covariance = old_share * (covariance + share * dx * dy) + share * later.covariance;
    mean_x += share * dx;
    mean_y += share * dy;
  }

  static Weighted of_row(std::span<const Array> cells, int64_t i) {
    const double x = cells[0].at<double>(i);
    const double y = cells[1].at<double>(i);
    const double factor = cells[2].at<double>(i);
    const double w = cells[3].at<double>(i);
    if (!std::isfinite(x) || !std::isfinite(y)) return {factor};
    return {factor, 1, w, w * w, w * x, x, y};
  }
};

double unbiased_covariance(const Weighted& state) {
  const double square = state.weight * state.weight;
  const double spare = square - state.squared_weight;
  return spare > 0 ? square / spare * state.covariance : kNaN;
}

constexpr struct {
  std::string_view name;
  double (*of)(const Weighted&);
} kResults[] = {
    {"biasedCov", [](const Weighted& state) { return state.covariance; }},
    {"cov", unbiased_covariance},
    {"mean", [](const Weighted& state) { return state.mean_x; }},
    {"sum", [](const Weighted& state) { return state.sum; }},
};

}  // namespace

Column window_weighted(const WindowCall& call) {
  call.expect_numbers(4);
  const auto result_of = call.options["statistic"].choose(kResults).of;
  const double min_periods = std::max<int64_t>(1, call.options["minPeriods"].count());
  const auto fold = [](std::span<const Array> cells) {
    Weighted state;
    for (int64_t i = 0; i < cells[0].length; ++i) state.merge(Weighted::of_row(cells, i));
    return state;
  };
  return scan<Weighted>(call, fold, [&](std::span<const Array> cells, auto for_each_part) {
    const Array results = Array::of<double>(cells[0].length);
    for_each_part([&](Weighted state, Segment part) {
      for (int64_t i = part.begin; i < part.end; ++i) {
        state.merge(Weighted::of_row(cells, i));
        results.data<double>()[i] = state.count >= min_periods ? result_of(state) : kNaN;
      }
    });
    return results;
  });
}

}  // namespace sunbear
