#include "kernels/learn/tile.h"

#include <algorithm>

#include "core/error.h"
#include "core/parallel.h"
#include "simd/lanes.h"

namespace sunbear::learn {
namespace {

/// Sums that are under way at once, to hide the latency of an addition.
constexpr int kChains = 4;

}  // namespace

Features::Features(std::span<const Array> blocks, std::span<const int64_t> widths)
    : blocks(blocks), widths(widths) {
  expect(!blocks.empty() && widths.size() >= blocks.size(), "a width for each block");
  for (size_t b = 0; b < blocks.size(); ++b) {
    if (b == 0) rows = blocks[0].length / widths[0];
    expect(blocks[b].type == Type::Float64 && blocks[b].length == rows * widths[b],
           "rows of float64");
    width += widths[b];
  }
}

std::vector<double> vectors_in(const Spec& list, int64_t length) {
  std::vector<double> numbers;
  for (const Spec& number : list.list()) numbers.push_back(number.number());
  expect(!numbers.empty() && length > 0 && numbers.size() % length == 0, "whole vectors");
  return numbers;
}

Tile::Tile(const Features& features, std::span<const double> origin)
    : features_(features), origin_(origin), columns_(Buffer::of<Line>(features.width + 1)) {
  expect(origin.empty() || std::ssize(origin) == features.width, "a point as the origin");
}

bool Tile::advance() {
  first_ += rows_;
  rows_ = std::min(kRows, features_.rows - first_);
  if (rows_ == 0) return false;
  constexpr int64_t kStep = kChains * simd::kMostLanes;
  padded_ = divide_up(rows_, kStep) * kStep;
  simd::vectorized([this, rows = rows_, padded = padded_](auto) {
    Line* column = columns_.as<Line>();
    const double* origin = origin_.empty() ? nullptr : origin_.data();
    for (size_t b = 0; b < features_.blocks.size(); ++b) {
      const int64_t width = features_.widths[b];
      for (int64_t j = 0; j < width; ++j) {
        const double* in = features_.blocks[b].data<double>() + first_ * width + j;
        double* __restrict out = column++->cells;
        const double shift = origin ? *origin++ : 0;
        if (width == 1) {
          for (int64_t i = 0; i < rows; ++i) out[i] = in[i] - shift;
        } else {
          for (int64_t i = 0; i < rows; ++i) out[i] = in[i * width] - shift;
        }
        std::fill(out + rows, out + padded, 0.0);
      }
    }
    std::fill_n(column->cells, rows, 1.0);
    std::fill(column->cells + rows, column->cells + padded, 0.0);
  });
  return true;
}

/// For each row, the sum over the first `count` columns of what `term(cells, j)` makes of them.
template <class Term>
void Tile::sum_across(int64_t count, Line& out, Term term) const {
  simd::vectorized([=, &out, columns = &column(0), padded = padded_]<class Tag>(Tag) {
    using V = typename simd::Register<double, Tag>::Vector;
    constexpr int kLanes = simd::kDoubles<V>;
    for (int64_t row = 0; row < padded; row += kChains * kLanes) {
      V sums[kChains] = {};
      for (int64_t j = 0; j < count; ++j) {
#pragma GCC unroll 4
        for (int c = 0; c < kChains; ++c) {
          V cells;
          std::memcpy(&cells, columns[j].cells + row + c * kLanes, sizeof cells);
          term(cells, j);
          sums[c] += cells;
        }
      }
#pragma GCC unroll 4
      for (int c = 0; c < kChains; ++c) {
        const V sum = sums[c];
        std::memcpy(out.cells + row + c * kLanes, &sum, sizeof sum);
      }
    }
  });
}

void Tile::project(const double* weights, Line& out) const {
  sum_across(width() + 1, out, [=](auto& x, int64_t j) { x *= weights[j]; });
}

void Tile::distances(const double* point, const double* scales, Line& out) const {
  if (!scales)
    return sum_across(width(), out,
                      [=](auto& x, int64_t j) { x = (x - point[j]) * (x - point[j]); });
  sum_across(width(), out,
             [=](auto& x, int64_t j) { x = (x - point[j]) * (x - point[j]) * scales[j]; });
}

void Tile::nearest(std::span<const double> centers, Line& center, Line& distance) const {
  distances(centers.data(), nullptr, distance);
  std::fill_n(center.cells, padded_, 0.0);
  Line other;
  for (int64_t c = 1; c * width() < std::ssize(centers); ++c) {
    distances(&centers[c * width()], nullptr, other);
    simd::vectorized([&, padded = padded_, number = static_cast<double>(c)](auto) {
      for (int64_t i = 0; i < padded; ++i) {
        const double found = other[i], least = distance[i], held = center[i];
        center[i] = found < least ? number : held;
        distance[i] = found < least ? found : least;
      }
    });
  }
}

void Tile::add_products(const Line& factors, int64_t count, double* totals) const {
  simd::vectorized([=, &factors, columns = &column(0), padded = padded_]<class Tag>(Tag) {
    using V = typename simd::Register<double, Tag>::Vector;
    for (int64_t j = 0; j < count; j += kChains) {
      // Eight sums for each column at any level: narrower registers go over the rows several times.
      double lanes[kChains][simd::kMostLanes];
      for (int lane = 0; lane < simd::kMostLanes; lane += simd::kDoubles<V>) {
        V sums[kChains] = {};
        for (int64_t row = lane; row < padded; row += simd::kMostLanes) {
          V left, right;
          std::memcpy(&left, factors.cells + row, sizeof left);
#pragma GCC unroll 4
          for (int c = 0; c < kChains; ++c) {
            std::memcpy(&right, columns[std::min(j + c, count - 1)].cells + row, sizeof right);
            sums[c] += left * right;
          }
        }
#pragma GCC unroll 4
        for (int c = 0; c < kChains; ++c) {
          const V sum = sums[c];
          std::memcpy(lanes[c] + lane, &sum, sizeof sum);
        }
      }
      for (int c = 0; c < kChains && j + c < count; ++c) {
        const double* s = lanes[c];
        totals[j + c] += ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
      }
    }
  });
}

void Tile::add_gram(const Line& weights, double* totals, int64_t stride) const {
  Line weighted;
  for (int64_t j = 0; j <= width(); ++j) {
    simd::vectorized([&, &cells = column(j), padded = padded_](auto) {
      for (int64_t i = 0; i < padded; ++i) weighted[i] = weights[i] * cells[i];
    });
    add_products(weighted, j + 1, totals + j * stride);
  }
}

}  // namespace sunbear::learn
