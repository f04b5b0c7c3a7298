// What fitted models make of each row of some Float64 blocks.
#include <cmath>

#include "kernels/functions/blocks.h"
#include "kernels/gather.h"
#include "kernels/learn/kd_tree.h"
#include "kernels/learn/vectors.h"
#include "kernels/shared_cell.h"
#include "simd/dispatch.h"

namespace sunbear {
namespace {

using learn::Features;
using learn::KdTree;
using learn::Tile;
using learn::vectors_in;

/// A block as it is, if all its cells are finite. An error names the `model`, and one of `names`.
Array all_finite(Arguments in, const Spec& call) {
  const Spec::List& names = call["names"].list();
  expect(in[0].type == Type::Float64 && !names.empty(), "floats, and their columns' names");
  const double* cells = in[0].data<double>();
  const int64_t length = in[0].length;
  const int64_t faults = simd::vectorized([=](auto) {
    int64_t count = 0;
    for (int64_t i = 0; i < length; ++i) count += !(std::abs(cells[i]) < INFINITY);
    return count;
  });
  for (int64_t i = 0; faults > 0 && i < length; ++i) {
    if (std::isfinite(cells[i])) continue;
    fail(Error::Kind::Value,
         call["model"].text() + ": expected finite numbers in " + names[i % names.size()].text() +
             (std::isnan(cells[i]) ? ", found a missing value. Use dropna() or fillna() first."
                                   : ", found an infinite one"));
  }
  return in[0];
}

/// A block of `count` columns, which `fill(j, line)` gives for each tile in turn.
template <class T, class Fill>
Array by_tiles(learn::Samples& tile, int64_t rows, int64_t count, Fill fill) {
  check_addressable(rows * count);
  const Array result = Array::of<T>(rows * count);
  Tile::Line line;
  while (tile.advance()) {
    T* out = result.data<T>() + tile.first() * count;
    for (int64_t j = 0; j < count; ++j) {
      fill(j, line);
      for (int64_t i = 0; i < tile.rows(); ++i) out[i * count + j] = static_cast<T>(line[i]);
    }
  }
  return result;
}

/// Each of the rows that `samples_of` makes with `origin`, times each vector of `weights`.
Array project(Arguments in, const Spec& call) {
  const Blocks blocks(in, call);
  const std::vector<double> origin = vectors_in(call["origin"], 1);
  const int64_t side = origin.size() + 1;
  const std::vector<double> weights = vectors_in(call["weights"], side);
  const auto tile = learn::samples_of(in, blocks.widths, origin);
  return by_tiles<double>(
      *tile, blocks.rows, weights.size() / side,
      [&](int64_t j, Tile::Line& out) { tile->project(&weights[j * side], out); });
}

/// The squared distance to each of `centers`. `scales`, if given, weigh each center's axes.
Array distances(Arguments in, const Spec& call) {
  const Blocks blocks(in, call);
  const int64_t width = blocks.total_width;
  const std::vector<double> centers = vectors_in(call["centers"], width);
  std::vector<double> scales;
  if (!call["scales"].is_null()) scales = vectors_in(call["scales"], centers.size());
  Tile tile(Features(in, blocks.widths), {});
  const int64_t count = centers.size() / width;
  return by_tiles<double>(tile, blocks.rows, count, [&](int64_t j, Tile::Line& out) {
    tile.distances(&centers[j * width], scales.empty() ? nullptr : &scales[j * width], out);
  });
}

/// The number of the nearest of `centers`, as Int32; or with `distance`, the squared distance to
/// it.
Array nearest_center(Arguments in, const Spec& call) {
  const Blocks blocks(in, call);
  Tile tile(Features(in, blocks.widths), {});
  const std::vector<double> centers = vectors_in(call["centers"], tile.width());
  Tile::Line unused;
  const auto distance = [&](int64_t, Tile::Line& out) { tile.nearest(centers, unused, out); };
  const auto center = [&](int64_t, Tile::Line& out) { tile.nearest(centers, out, unused); };
  return call["distance"].flag() ? by_tiles<double>(tile, blocks.rows, 1, distance)
                                 : by_tiles<Position>(tile, blocks.rows, 1, center);
}

/// For each row of a block, the rows of its `count` nearest in a tree of so many `points`, and then
/// their distances.
Array neighbors(Arguments in, const Spec& call) {
  const Blocks block(in.first(1), call);
  const int64_t width = block.total_width, points = call["points"].count();
  const int64_t count = call["count"].count();
  expect(in[0].type == Type::Float64 && count > 0 && count <= points, "enough points, of floats");
  check_addressable(points);
  check_addressable(2 * count * block.rows);
  const KdTree tree(shared_doubles(in[1], KdTree::cells_for(points, width)), points, width);
  const double* cells = in[0].data<double>();
  // In the tree's order, so that each search finds in the cache much of what the last one read.
  constexpr int kLevels = 12;
  std::vector<std::pair<int64_t, int64_t>> order(block.rows);
  for (int64_t row = 0; row < block.rows; ++row)
    order[row] = {tree.place_near(cells + row * width, kLevels), row};
  std::ranges::sort(order);

  const Array result = Array::of<double>(2 * count * block.rows);
  std::vector<KdTree::Neighbor> found(count);
  for (const auto& [place, row] : order) {
    tree.nearest(cells + row * width, found);
    double* out = result.data<double>() + 2 * count * row;
    for (int64_t j = 0; j < count; ++j) {
      out[j] = found[j].row;
      out[count + j] = std::sqrt(found[j].distance);
    }
  }
  return result;
}

}  // namespace

std::span<const Function> model_functions() {
  using enum Function::Takes;
  static constexpr Function kFunctions[] = {
      {"distances", -1, Blocks, distances},
      {"finite", 1, Columns, all_finite},
      {"nearestCenter", -1, Blocks, nearest_center},
      {"neighbors", 2, Blocks, neighbors},
      {"project", -1, Blocks, project},
  };
  return kFunctions;
}

}  // namespace sunbear
