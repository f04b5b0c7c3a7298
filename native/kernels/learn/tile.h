#pragma once

#include <span>
#include <vector>

#include "core/array.h"
#include "core/spec.h"

/// What models compute from rows of features. Every sum is taken in an order that is the same at
/// each SIMD level.
namespace sunbear::learn {

/// Float64 blocks of one height, side by side. Their arrays must outlive this.
struct Features {
  std::span<const Array> blocks;
  std::span<const int64_t> widths;
  int64_t rows = 0;
  int64_t width = 0;

  Features(std::span<const Array> blocks, std::span<const int64_t> widths);
};

/// A parameter that lists one or more vectors of `length`, one after another.
std::vector<double> vectors_in(const Spec& list, int64_t length);

/// Rows of features, a few at a time: what a linear model needs of them.
class Samples {
 public:
  static constexpr int64_t kRows = 256;
  /// A value for each row of a tile.
  struct alignas(64) Line {
    /// Longer than `kRows`, or else all lines would compete for the same sets of the cache.
    double cells[kRows + 8];

    double& operator[](int64_t row) { return cells[row]; }
    double operator[](int64_t row) const { return cells[row]; }
  };

  virtual ~Samples() = default;

  /// Moves on to the next rows. False if there are none.
  virtual bool advance() = 0;

  int64_t first() const { return first_; }
  int64_t rows() const { return rows_; }

  /// Each row times `weights`, which end with one more that is added as it is.
  virtual void project(const double* weights, Line& out) const = 0;

  /// Adds the rows, each times its factor, to `totals`; and the factors to one more.
  virtual void add_slopes(const Line& factors, double* totals) const = 0;

 protected:
  int64_t first_ = 0;
  int64_t rows_ = 0;
};

/// Dense rows, column by column, so that a lane is a row and all stay in the cache. After the
/// features comes a column of ones. Beyond `rows()`, every column is zero.
class Tile final : public Samples {
 public:
  /// `origin` is subtracted from each row, unless it is empty.
  Tile(const Features& features, std::span<const double> origin);

  bool advance() override;
  void project(const double* weights, Line& out) const override;
  void add_slopes(const Line& factors, double* totals) const override {
    add_products(factors, width() + 1, totals);
  }

  int64_t width() const { return features_.width; }
  const Line& column(int64_t j) const { return columns_.as<Line>()[j]; }

  /// Each row's squared distance from a point, each axis times its entry of `scales` if given.
  void distances(const double* point, const double* scales, Line& out) const;

  /// Each row's nearest of `centers`, the first if several are, and its squared distance.
  void nearest(std::span<const double> centers, Line& center, Line& distance) const;

  /// Adds to `totals[j]` the sum of `factors` times column `j`, for the first `count` columns.
  void add_products(const Line& factors, int64_t count, double* totals) const;

  /// Adds the products of every two columns, each row times its weight, to the lower triangle of a
  /// matrix whose rows are `stride` apart.
  void add_gram(const Line& weights, double* totals, int64_t stride) const;

 private:
  template <class Term>
  void sum_across(int64_t count, Line& out, Term term) const;

  Features features_;
  std::span<const double> origin_;
  Buffer columns_;
  /// `rows_`, rounded up to what the loops take at a time.
  int64_t padded_ = 0;
};

}  // namespace sunbear::learn
