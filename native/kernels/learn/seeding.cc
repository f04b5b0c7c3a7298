#include <algorithm>
#include <cmath>
#include <random>

#include "core/parallel.h"
#include "kernels/learn/clustering.h"
#include "kernels/learn/tile.h"

namespace sunbear::learn {
namespace {

/// Seedings that are made, of which the best is kept. They are cheap beside the passes that follow.
constexpr int64_t kAttempts = 4;

struct Seeding {
  std::vector<int64_t> rows;
  /// The weighted sum of squared distances to the nearest of those rows.
  double cost = 0;
};

/// Weighted points, as tiles that all stay loaded.
class Pool {
 public:
  Pool(const Array& points, int64_t width)
      : cells_(points.data<double>()), count_(points.length / width), width_(width) {
    for (int64_t first = 0; first < count_; first += Tile::kRows)
      parts_.push_back(points.slice(first * width, std::min(Tile::kRows, count_ - first) * width));
    for (const Array& part : parts_)
      tiles_.emplace_back(Features({&part, 1}, {&width_, 1}), std::span<const double>{}).advance();
    scales_.assign(width, 1);
    scales_.back() = 0;
  }

  /// Each center is the best of a few points, drawn by their share of the cost so far.
  Seeding seed(int64_t centers, uint64_t seed, const Context& context) const {
    std::mt19937_64 bits(seed);
    std::vector<double> costs(count_, INFINITY), best(count_), tried(count_), edges(count_);
    Seeding result;
    while (std::ssize(result.rows) < centers) {
      context.check_cancelled();
      const bool first = result.rows.empty();
      double total = 0;
      for (int64_t row = 0; row < count_; ++row)
        edges[row] = total += first ? cells_[(row + 1) * width_ - 1] : costs[row];
      result.rows.push_back(0);
      for (int trial = 0; trial < (first ? 1 : 2 + static_cast<int>(std::log(centers))); ++trial) {
        const double drawn = (bits() >> 11) * 0x1p-53 * total;
        const int64_t row = std::upper_bound(edges.begin(), edges.end() - 1, drawn) - edges.begin();
        const double cost = cost_with(row, costs, tried);
        if (trial > 0 && cost >= result.cost) continue;
        result.rows.back() = row;
        result.cost = cost;
        best.swap(tried);
      }
      costs.swap(best);
    }
    return result;
  }

 private:
  /// Each point's cost once `center` is one too, and their sum.
  double cost_with(int64_t center, std::span<const double> before, std::span<double> after) const {
    Tile::Line distances;
    double sum = 0;
    int64_t row = 0;
    for (const Tile& tile : tiles_) {
      tile.distances(cells_ + center * width_, scales_.data(), distances);
      const Tile::Line& weights = tile.column(width_ - 1);
      for (int64_t i = 0; i < tile.rows(); ++i, ++row)
        sum += after[row] = std::min(before[row], weights[i] * distances[i]);
    }
    return sum;
  }

  const double* cells_;
  int64_t count_;
  int64_t width_;
  std::vector<Array> parts_;
  std::vector<Tile> tiles_;
  /// The weight is no coordinate.
  std::vector<double> scales_;
};

}  // namespace

Array seed_centers(const Array& points, int64_t width, int64_t count, uint64_t seed,
                   const Context& context) {
  expect(width > 1 && count > 0 && count <= points.length / width, "a point for each center");
  const Pool pool(points, width);
  std::vector<Seeding> attempts(kAttempts);
  parallel_for(context, kAttempts,
               [&](int64_t i) { attempts[i] = pool.seed(count, seed * kAttempts + i, context); });
  const Array centers = Array::of<double>(count * (width - 1));
  double* out = centers.data<double>();
  for (const int64_t row : std::ranges::min_element(attempts, {}, &Seeding::cost)->rows)
    out = std::copy_n(points.data<double>() + row * width, width - 1, out);
  return centers;
}

}  // namespace sunbear::learn
