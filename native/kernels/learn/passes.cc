#include "kernels/learn/passes.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/pages.h"
#include "kernels/learn/vectors.h"

namespace sunbear::learn {
namespace {

using Line = Tile::Line;
using Widths = std::span<const int64_t>;

int64_t sum_of(Widths widths) { return std::reduce(widths.begin(), widths.end()); }

int64_t square(int64_t side) {
  pages::check_room(8.0 * side * side, "a matrix with a cell for every two features");
  return side * side;
}

Pass moments(const Spec& spec, Widths widths) {
  const int64_t width = sum_of(widths);
  const std::vector<double> origin = vectors_in(spec["origin"], width);
  return {square(width + 1), [=](std::span<const Array> blocks, double* totals) {
            const Features features(blocks, widths);
            for (Tile tile(features, origin); tile.advance();) {
              for (int64_t j = 0; j <= width; ++j)
                tile.add_products(tile.column(j), j + 1, totals + j * (width + 1));
            }
          }};
}

Pass entries(const Spec& spec, Widths widths) {
  const int64_t size = spec["size"].count();
  expect(widths.size() == 1 && size < kMaxPosition / 2, "one column of vectors");
  return {2 * size + 1, [=](std::span<const Array> blocks, double* totals) {
            for (SparseTile tile(blocks[0], size); tile.advance();) {
              for (const auto [index, value] : tile.entries()) {
                totals[index] += value;
                totals[size + index] += value * value;
              }
              totals[2 * size] += tile.rows();
            }
          }};
}

Pass clusters(const Spec& spec, Widths widths) {
  const int64_t width = sum_of(widths);
  const std::vector<double> centers = vectors_in(spec["centers"], width);
  const int64_t count = centers.size() / width;
  return {count * (width + 2), [=](std::span<const Array> blocks, double* totals) {
            const Features features(blocks, widths);
            Line center, distance;
            for (Tile tile(features, {}); tile.advance();) {
              tile.nearest(centers, center, distance);
              const Line* columns = &tile.column(0);
              for (int64_t i = 0; i < tile.rows(); ++i) {
                double* __restrict sums = totals + static_cast<int64_t>(center[i]) * (width + 2);
                for (int64_t j = 0; j <= width; ++j) sums[j] += columns[j][i];
                sums[width + 1] += distance[i];
              }
            }
          }};
}

/// A row's loss, and its first two derivatives by the row's score.
struct Terms {
  double loss, slope, curvature;
};

Terms squared(double score, double target) {
  const double error = score - target;
  return {error * error / 2, error, 1};
}

Terms logistic(double score, double target) {
  const double sign = 2 * target - 1, margin = sign * score;
  const double odds = std::exp(-std::abs(margin)), likelier = 1 / (1 + odds);
  const double wrong = margin > 0 ? odds * likelier : likelier;
  // log1p(odds), by the faster `log` and what the sum rounded away.
  const double sum = 1 + odds, surprise = std::log(sum) + (odds - (sum - 1)) * likelier;
  return {surprise + std::max(-margin, 0.0), -sign * wrong, odds * likelier * likelier};
}

Terms squared_hinge(double score, double target) {
  const double sign = 2 * target - 1, shortfall = std::max(1 - sign * score, 0.0);
  return {shortfall * shortfall, -2 * sign * shortfall, shortfall > 0 ? 2.0 : 0.0};
}

/// The loss of a linear model with one or more scores for a row.
class Loss {
 public:
  Loss(const Spec& spec, Widths widths)
      : widths_(widths),
        origin_(vectors_in(spec["origin"], 1)),
        side_(origin_.size() + 1),
        weights_(vectors_in(spec["weights"], side_)),
        size_(weights_.size()),
        curved_(spec["hessian"].flag()) {
    static constexpr struct {
      std::string_view name;
      decltype(add_) add;
    } kLosses[] = {
        {"logistic", &Loss::add_single<logistic>},
        {"softmax", &Loss::add_softmax},
        {"squared", &Loss::add_single<squared>},
        {"squaredHinge", &Loss::add_single<squared_hinge>},
    };
    add_ = spec["loss"].choose(kLosses).add;
  }

  int64_t totals() const { return 1 + size_ + (curved_ ? square(size_) : 0); }

  void operator()(std::span<const Array> blocks, double* totals) const {
    expect(blocks.size() > 2, "features, a target and a weight");
    const Features last(blocks.last(2), widths_.last(2));
    const auto tile = samples_of(blocks.first(blocks.size() - 2), widths_, origin_);
    const Tile* dense = blocks[0].type == Type::Float64 ? static_cast<Tile*>(tile.get()) : nullptr;
    expect(last.width == 2 && blocks[0].length == last.rows * widths_[0], "blocks of one height");
    expect(dense || !curved_, "dense rows for a Hessian");
    const Buffer scores = Buffer::of<Line>(size_ / side_);
    while (tile->advance()) {
      for (int64_t c = 0; c < size_ / side_; ++c)
        tile->project(&weights_[c * side_], scores.as<Line>()[c]);
      const auto own = [&](const Array& cells) { return cells.data<double>() + tile->first(); };
      (this->*add_)({*tile, dense, scores.as<Line>(), own(last.blocks[0]), own(last.blocks[1])},
                    totals);
    }
  }

 private:
  struct Scored {
    const Samples& tile;
    /// The same, if they are dense.
    const Tile* dense;
    Line* scores;
    const double* targets;
    const double* shares;
  };

  template <Terms (*of)(double, double)>
  void add_single(const Scored& rows, double* totals) const {
    Line slopes{}, curvatures{};
    double loss = 0;
    for (int64_t i = 0; i < rows.tile.rows(); ++i) {
      const Terms terms = of(rows.scores[0][i], rows.targets[i]);
      loss += rows.shares[i] * terms.loss;
      slopes[i] = rows.shares[i] * terms.slope;
      curvatures[i] = rows.shares[i] * terms.curvature;
    }
    totals[0] += loss;
    rows.tile.add_slopes(slopes, totals + 1);
    if (curved_) rows.dense->add_gram(curvatures, totals + 1 + size_, size_);
  }

  /// Turns a row's scores into chances, and gives its loss.
  static double to_chances(const Scored& rows, int64_t i, int64_t classes) {
    double top = rows.scores[0][i], sum = 0, own = 0;
    for (int64_t c = 1; c < classes; ++c) top = std::max(top, rows.scores[c][i]);
    for (int64_t c = 0; c < classes; ++c) {
      double& score = rows.scores[c][i];
      if (rows.targets[i] == c) own = score - top;
      sum += score = std::exp(score - top);
    }
    for (int64_t c = 0; c < classes; ++c) rows.scores[c][i] /= sum;
    return std::log(sum) - own;
  }

  void add_softmax(const Scored& rows, double* totals) const {
    const int64_t classes = size_ / side_, count = rows.tile.rows();
    double loss = 0;
    for (int64_t i = 0; i < count; ++i) loss += rows.shares[i] * to_chances(rows, i, classes);
    totals[0] += loss;
    const Line* chances = rows.scores;
    Line factors{};
    for (int64_t a = 0; a < classes; ++a) {
      for (int64_t i = 0; i < count; ++i)
        factors[i] = rows.shares[i] * (chances[a][i] - (rows.targets[i] == a));
      rows.tile.add_slopes(factors, totals + 1 + a * side_);
      for (int64_t b = 0; curved_ && b <= a; ++b) {
        for (int64_t i = 0; i < count; ++i)
          factors[i] = rows.shares[i] * chances[a][i] * ((a == b) - chances[b][i]);
        rows.dense->add_gram(factors, totals + 1 + size_ + (a * size_ + b) * side_, size_);
      }
    }
  }

  Widths widths_;
  std::vector<double> origin_;
  /// The weights of one score: one for each feature, and the intercept.
  int64_t side_;
  std::vector<double> weights_;
  int64_t size_;
  bool curved_;
  void (Loss::*add_)(const Scored&, double*) const;
};

Pass loss(const Spec& spec, Widths widths) {
  const Loss model(spec, widths);
  return {model.totals(), model};
}

constexpr struct {
  std::string_view name;
  Pass (*make)(const Spec&, Widths);
} kPasses[] = {{"clusters", clusters}, {"entries", entries}, {"loss", loss}, {"moments", moments}};

}  // namespace

Pass make_pass(const Spec& spec, Widths widths) {
  return spec["pass"].choose(kPasses).make(spec, widths);
}

}  // namespace sunbear::learn
