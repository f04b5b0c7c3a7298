#include "kernels/association.h"

#include <array>

#include "kernels/gather.h"
#include "kernels/order/sort.h"
#include "simd/dispatch.h"

namespace sunbear {
namespace {

/// The sums of the three values of `terms(x, y)` over the complete pairs, in eight lanes.
template <class Terms>
std::array<double, 3> sum_pairs(std::span<const double> x, std::span<const double> y, Terms terms) {
  return simd::vectorized([terms, x = x.data(), y = y.data(), count = std::ssize(x)](auto) {
    constexpr int kLanes = 8;
    double first[kLanes] = {};
    double second[kLanes] = {};
    double third[kLanes] = {};
    const auto add = [&](int lane, double a, double b) {
      const bool complete = !std::isunordered(a, b);
      const auto [p, q, r] = terms(a, b);
      first[lane] += complete ? p : 0.0;
      second[lane] += complete ? q : 0.0;
      third[lane] += complete ? r : 0.0;
    };
    int64_t i = 0;
    for (; i + kLanes <= count; i += kLanes) {
#pragma GCC unroll 1
      for (int lane = 0; lane < kLanes; ++lane) add(lane, x[i + lane], y[i + lane]);
    }
    for (int lane = 0; i + lane < count; ++lane) add(lane, x[i + lane], y[i + lane]);
    std::array<double, 3> sums{};
    for (int lane = 0; lane < kLanes; ++lane) {
      sums[0] += first[lane];
      sums[1] += second[lane];
      sums[2] += third[lane];
    }
    return sums;
  });
}

/// Calls `visit(rows)` for each value of `x`, lowest first, with its rows that `y` has too.
template <class Visit>
void for_each_tie(const Ranking& x, const Ranking& y, Visit visit) {
  std::vector<Position> rows;
  for (size_t i = 0; i < x.order.size(); rows.clear()) {
    for (const Position rank = x.dense[x.order[i]];
         i < x.order.size() && x.dense[x.order[i]] == rank; ++i) {
      if (y.dense[x.order[i]] >= 0) rows.push_back(x.order[i]);
    }
    visit(std::span<const Position>(rows));
  }
}

std::vector<double> ranks_beside(const Ranking& x, const Ranking& y) {
  std::vector<double> ranks(x.dense.size(), kNaN);
  double lower = 0;
  for_each_tie(x, y, [&](std::span<const Position> rows) {
    for (const Position row : rows) ranks[row] = lower + 0.5 * rows.size();
    lower += rows.size();
  });
  return ranks;
}

}  // namespace

JointSpread joint_spread(std::span<const double> x, std::span<const double> y) {
  size_t first = 0;
  while (first < x.size() && std::isunordered(x[first], y[first])) ++first;
  if (first == x.size()) return {};
  // Measured from one of the pairs, a constant's mean is exact.
  const auto [count, sum_x, sum_y] =
      sum_pairs(x, y, [x0 = x[first], y0 = y[first]](double a, double b) {
        return std::array{1.0, a - x0, b - y0};
      });
  const double mean_x = x[first] + sum_x / count;
  const double mean_y = y[first] + sum_y / count;
  const auto [xx, yy, xy] = sum_pairs(x, y, [=](double a, double b) {
    return std::array{(a - mean_x) * (a - mean_x), (b - mean_y) * (b - mean_y),
                      (a - mean_x) * (b - mean_y)};
  });
  return {{count, mean_x, xx}, {count, mean_y, yy}, xy};
}

Ranking::Ranking(const Array& column, const Context& context) : dense(column.length, -1) {
  const double* cells = column.data<double>();
  const SortKey keys[] = {{counted(column)}};
  const Array sorted = sort_rows(keys, context);
  for (const Position row : positions_in(sorted)) {
    if (std::isnan(cells[row])) continue;
    distinct += order.empty() || cells[row] != cells[order.back()];
    dense[row] = distinct - 1;
    order.push_back(row);
  }
}

Association spearman(const Ranking& x, const Ranking& y) {
  const JointSpread joint = joint_spread(ranks_beside(x, y), ranks_beside(y, x));
  return {joint.correlation(), joint.x.count};
}

Association kendall(const Ranking& x, const Ranking& y) {
  // For the rows with a lower x: how many have each rank of y, and a Fenwick tree of those counts.
  std::vector<Position> equal(y.distinct);
  std::vector<Position> tree(y.distinct + 1);
  int64_t seen = 0;
  int64_t balance = 0;
  int64_t untied_x = 0;
  for_each_tie(x, y, [&](std::span<const Position> rows) {
    for (const Position row : rows) {
      int64_t lower = 0;
      for (int64_t at = y.dense[row]; at > 0; at -= at & -at) lower += tree[at];
      balance += lower - (seen - lower - equal[y.dense[row]]);
      untied_x += seen;
    }
    for (const Position row : rows) {
      for (int64_t at = y.dense[row] + 1; at <= y.distinct; at += at & -at) ++tree[at];
      ++equal[y.dense[row]];
    }
    seen += rows.size();
  });
  int64_t untied_y = seen * (seen - 1) / 2;
  for (const int64_t count : equal) untied_y -= count * (count - 1) / 2;
  const double scale = std::sqrt(1.0 * untied_x * untied_y);
  return {scale > 0 ? std::clamp(balance / scale, -1.0, 1.0) : kNaN, 1.0 * seen};
}

}  // namespace sunbear
