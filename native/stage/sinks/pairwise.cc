// Covariances and correlations of pairs of columns.
#include "core/pages.h"
#include "core/parallel.h"
#include "kernels/association.h"
#include "kernels/concat.h"
#include "kernels/gather.h"
#include "stage/sinks/sinks.h"

namespace sunbear {
namespace {

struct Pair {
  Position x;
  Position y;
};

/// Tasks to aim for, whatever the threads, since their number decides the rounding.
constexpr int64_t kTasks = 256;
/// Pairs in a task. Neighbours share a column, which stays in the cache.
constexpr int64_t kBatch = 32;

/// Each column of the outputs, blocks' too, as one array.
std::vector<Array> single_columns(Pipeline& pipeline) {
  const Context& context = pipeline.context();
  std::vector<Array> columns;
  for (const Column& column : collect(pipeline).columns) {
    expect(column.type() == Type::Float64, "columns of float64");
    const Array cells = contiguous(column, context);
    const int64_t width = column.width();
    const size_t first = columns.size();
    columns.resize(first + width, cells);
    if (width == 1) continue;
    parallel_for(context, width, [&](int64_t j) {
      const Array& single = columns[first + j] = Array::of<double>(column.rows());
      for (int64_t row = 0; row < single.length; ++row)
        single.data<double>()[row] = cells.at<double>(row * width + j);
    });
  }
  expect(!columns.empty(), "a column");
  return columns;
}

std::vector<JointSpread> joint_spreads(std::span<const Array> columns, std::span<const Pair> pairs,
                                       const Context& context) {
  const int64_t rows = columns[0].length;
  const int64_t count = pairs.size();
  const int64_t tile = divide_up(context.chunk_rows, 8);
  const int64_t batches = divide_up(count, kBatch);
  const int64_t ranges =
      std::max<int64_t>(std::min(kTasks / batches, rows / context.chunk_rows), 1);
  std::vector<JointSpread> spreads(ranges * count);
  parallel_for(context, ranges * batches, [&](int64_t task) {
    const int64_t range = task / batches;
    const int64_t begin = task % batches * kBatch;
    const int64_t end = rows * (range + 1) / ranges;
    for (int64_t row = rows * range / ranges; row < end; row += tile) {
      const auto cells = [&](Position column) {
        return std::span<const double>(columns[column].data<double>() + row,
                                       std::min(tile, end - row));
      };
      for (int64_t i = begin; i < std::min(count, begin + kBatch); ++i)
        spreads[range * count + i].merge(joint_spread(cells(pairs[i].x), cells(pairs[i].y)));
    }
  });
  for (int64_t i = count; i < std::ssize(spreads); ++i) spreads[i % count].merge(spreads[i]);
  spreads.resize(count);
  return spreads;
}

std::vector<Association> associations(std::span<const Array> columns, std::span<const Pair> pairs,
                                      const Spec& sink, const Context& context) {
  const std::string& method = sink["method"].text();
  std::vector<Association> results;
  if (method == "pearson" || method == "cov") {
    const double ddof = sink["ddof"].number();
    for (const JointSpread& joint : joint_spreads(columns, pairs, context))
      results.push_back(
          {method == "cov" ? joint.covariance(ddof) : joint.correlation(), joint.x.count});
    return results;
  }
  expect(method == "spearman" || method == "kendall", "a method of correlation");
  std::vector<RankedColumn> rankings(columns.size());
  parallel_for(context, columns.size(),
               [&](int64_t c) { rankings[c] = RankedColumn(columns[c], context.serial()); });
  const auto measure = method == "kendall" ? kendall : spearman;
  results.resize(pairs.size());
  parallel_for(context, pairs.size(), [&](int64_t i) {
    results[i] = measure(rankings[pairs[i].x], rankings[pairs[i].y]);
    // pandas has a column agree with itself by Kendall's measure, even if it is constant.
    if (measure == kendall && pairs[i].x == pairs[i].y) results[i].value = 1;
  });
  return results;
}

}  // namespace

Outcome pairwise_sink(Pipeline& pipeline, const Spec& sink) {
  const Context& context = pipeline.context();
  const std::vector<Array> columns = single_columns(pipeline);
  const bool matched = sink["matched"].flag();
  expect(!matched || columns.size() % 2 == 0, "a match for each column");
  const int64_t rows = columns.size() / (matched ? 2 : 1);
  const int64_t width = matched ? 1 : rows;
  const std::string shape =
      std::to_string(rows) + " rows and " + std::to_string(width) + " columns,";
  pages::check_room(48.0 * rows * width, ("the result, with " + shape).c_str());
  check_addressable(rows * width);

  std::vector<Pair> pairs;
  for (Position x = 0; x < rows; ++x) {
    if (matched) pairs.push_back({x, static_cast<Position>(rows + x)});
    for (Position y = 0; !matched && y <= x; ++y) pairs.push_back({x, y});
  }
  const std::vector<Association> results = associations(columns, pairs, sink, context);

  const double fewest = sink["minPeriods"].number();
  const Array grid = Array::of<double>(rows * width);
  for (size_t i = 0; i < pairs.size(); ++i) {
    const auto [x, y] = pairs[i];
    const double value = results[i].count >= fewest ? results[i].value : kNaN;
    grid.data<double>()[matched ? x : x * width + y] = value;
    if (!matched) grid.data<double>()[y * width + x] = value;
  }
  return Table{rows, {chunked(grid, width, context)}}.outcome();
}

}  // namespace sunbear
