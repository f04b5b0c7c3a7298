#include "kernels/association.h"

#include <array>

#include "kernels/gather.h"
#include "kernels/order/sort.h"
#include "simd/vectors.h"

namespace sunbear {
namespace {

/// The sums of the three values that `terms(x, y, values)` writes, over the complete pairs. It has
/// eight lanes at every SIMD level, so they round alike.
template <class Terms>
std::array<double, 3> sum_pairs(std::span<const double> x, std::span<const double> y, Terms terms) {
  return simd::vectorized([=, count = x.size()]<class Tag>(Tag) {
    using V = typename simd::Register<double, Tag>::Vector;
    constexpr int kWidth = simd::Register<double, Tag>::kLanes;
    constexpr size_t kLanes = 8;
    V lanes[kLanes / kWidth][3] = {};
    const auto add = [&](const double* xs, const double* ys) {
#pragma GCC unroll 4
      for (size_t r = 0; r < kLanes / kWidth; ++r) {
        V a, b, values[3];
        std::memcpy(&a, xs + r * kWidth, sizeof a);
        std::memcpy(&b, ys + r * kWidth, sizeof b);
        terms(a, b, values);
        const V either = a == a ? b : a;
#pragma GCC unroll 3
        for (int t = 0; t < 3; ++t) lanes[r][t] += either == either ? values[t] : V{};
      }
    };
    size_t i = 0;
    for (; i + kLanes <= count; i += kLanes) add(&x[i], &y[i]);
    double rest[2][kLanes];
    for (size_t lane = 0; lane < kLanes; ++lane) {
      rest[0][lane] = i + lane < count ? x[i + lane] : kNaN;
      rest[1][lane] = i + lane < count ? y[i + lane] : kNaN;
    }
    add(rest[0], rest[1]);
    std::array<double, 3> sums{};
#pragma GCC unroll 8
    for (size_t lane = 0; lane < kLanes; ++lane) {
      for (int t = 0; t < 3; ++t) sums[t] += lanes[lane / kWidth][t][lane % kWidth];
    }
    return sums;
  });
}

/// Calls `visit(rows)` for each value of `x`, lowest first, with its rows that `y` has too.
template <class Visit>
void for_each_tie(const RankedColumn& x, const RankedColumn& y, Visit visit) {
  std::vector<Position> rows;
  for (size_t i = 0; i < x.order.size(); rows.clear()) {
    for (const Position rank = x.dense[x.order[i]];
         i < x.order.size() && x.dense[x.order[i]] == rank; ++i) {
      if (y.dense[x.order[i]] >= 0) rows.push_back(x.order[i]);
    }
    visit(std::span<const Position>(rows));
  }
}

std::vector<double> ranks_beside(const RankedColumn& x, const RankedColumn& y) {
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
      sum_pairs(x, y, [x0 = x[first], y0 = y[first]]<class V>(const V& a, const V& b, V* terms) {
        terms[0] = V{} + 1;
        terms[1] = a - x0;
        terms[2] = b - y0;
      });
  const double mean_x = x[first] + sum_x / count;
  const double mean_y = y[first] + sum_y / count;
  const auto [xx, yy, xy] = sum_pairs(x, y, [=]<class V>(const V& a, const V& b, V* terms) {
    terms[0] = (a - mean_x) * (a - mean_x);
    terms[1] = (b - mean_y) * (b - mean_y);
    terms[2] = (a - mean_x) * (b - mean_y);
  });
  return {{count, mean_x, xx}, {count, mean_y, yy}, xy};
}

RankedColumn::RankedColumn(const Array& column, const Context& context) : dense(column.length, -1) {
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

Association spearman(const RankedColumn& x, const RankedColumn& y) {
  const JointSpread joint = joint_spread(ranks_beside(x, y), ranks_beside(y, x));
  return {joint.correlation(), joint.x.count};
}

Association kendall(const RankedColumn& x, const RankedColumn& y) {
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
