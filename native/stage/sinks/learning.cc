#include "stage/sinks/learning.h"

#include "core/parallel.h"
#include "kernels/concat.h"
#include "kernels/gather.h"
#include "kernels/learn/clustering.h"
#include "kernels/learn/itemsets.h"
#include "kernels/learn/kd_tree.h"
#include "kernels/learn/passes.h"
#include "kernels/learn/vectors.h"
#include "kernels/shared_cell.h"

namespace sunbear {
namespace {

/// The cells of partial totals that a thread may have waiting to be added.
constexpr int64_t kWaitingCells = 1 << 16;

/// The only output, a block of floats, as one array.
Array points_of(Pipeline& pipeline) {
  expect(pipeline.outputs() == 1, "one block");
  const Table table = collect(pipeline);
  expect(table.columns[0].type() == Type::Float64 && table.rows > 0, "rows of float64");
  check_addressable(2 * table.rows);
  return contiguous(table.columns[0], pipeline.context());
}

/// Morsels that share one partial. Those of a wide block have too few rows to repay one each.
int64_t morsels_in_task(const Pipeline& pipeline) {
  const int64_t rows = pipeline.source().rows().value_or(0);
  if (rows == 0) return 1;
  const int64_t wanted = pipeline.context().chunk_rows / 32;
  return std::max<int64_t>(wanted / divide_up(rows, pipeline.morsels()), 1);
}

/// The outputs of some morsels, each as one array.
std::vector<Array> run_together(Pipeline& pipeline, int64_t first, int64_t count) {
  std::vector<std::vector<Array>> parts(pipeline.outputs());
  for (int64_t morsel = first; morsel < std::min(first + count, pipeline.morsels()); ++morsel) {
    const Batch batch = pipeline.run(morsel);
    for (size_t i = 0; i < parts.size(); ++i) parts[i].push_back(batch.columns[i]);
  }
  std::vector<Array> outputs;
  for (const std::vector<Array>& own : parts)
    outputs.push_back(concat(own[0].type, own, pipeline.context().serial()));
  return outputs;
}

}  // namespace

Outcome totals_sink(Pipeline& pipeline, const Spec& sink) {
  const Context& context = pipeline.context();
  std::vector<int64_t> widths;
  for (size_t i = 0; i < pipeline.outputs(); ++i) widths.push_back(pipeline.width(i));
  const learn::Pass pass = learn::make_pass(sink, widths);
  const Array totals = Array::of<double>(pass.totals);
  std::fill_n(totals.data<double>(), pass.totals, 0.0);
  const int64_t step = morsels_in_task(pipeline), tasks = divide_up(pipeline.morsels(), step);
  // Each task's totals are added in its turn, so the size of a wave does not show in the result.
  const int64_t wave = context.threads * std::clamp<int64_t>(kWaitingCells / pass.totals, 1, 64);
  for (int64_t first = 0; first < tasks; first += wave) {
    std::vector<Buffer> partials(std::min(wave, tasks - first));
    parallel_for(context, partials.size(), [&](int64_t i) {
      const std::vector<Array> blocks = run_together(pipeline, (first + i) * step, step);
      partials[i] = Buffer::filled(pass.totals * sizeof(double), 0);
      pass.add(blocks, partials[i].as<double>());
    });
    for (const Buffer& partial : partials) {
      for (int64_t i = 0; i < pass.totals; ++i) totals.data<double>()[i] += partial.as<double>()[i];
    }
  }
  return Table{1, {Column(totals, pass.totals)}}.outcome();
}

Outcome seeds_sink(Pipeline& pipeline, const Spec& sink) {
  const Array points = points_of(pipeline);
  const int64_t width = pipeline.width(0), count = sink["count"].count();
  const Array centers =
      learn::seed_centers(points, width, count, sink["seed"].count(), pipeline.context());
  return Table{count, {Column(centers, width - 1)}}.outcome();
}

Outcome dbscan_sink(Pipeline& pipeline, const Spec& sink) {
  const Array points = points_of(pipeline);
  const Array found = learn::dbscan(points, pipeline.width(0), sink["radius"].number(),
                                    sink["least"].count(), pipeline.context());
  return Table{found.length / 2, {chunked(found, 2, pipeline.context())}}.outcome();
}

Outcome itemsets_sink(Pipeline& pipeline, const Spec& sink) {
  const std::vector<Array> in = collect_contiguous(pipeline);
  expect(in.size() == 2 && in[1].type == Type::Int64, "baskets and their counts");
  const learn::Mining mining{sink["items"].count(), sink["least"].count(), sink["longest"].count(),
                             sink["limit"].count()};
  expect(in[0].length > 0 && mining.items <= kMaxPosition, "some baskets");
  std::vector<Position> items;
  std::vector<size_t> starts{0};
  std::vector<learn::Entry> entries;
  for (int64_t i = 0; i < in[0].length; ++i, entries.clear()) {
    expect(learn::read_vector(in[0], i, mining.items, entries), "vectors of items");
    for (const learn::Entry& entry : entries) {
      expect(items.size() == starts.back() || items.back() < entry.index, "items in order");
      items.push_back(entry.index);
    }
    starts.push_back(items.size());
  }
  std::vector<learn::Basket> baskets;
  for (int64_t i = 0; i < in[0].length; ++i) {
    const int64_t count = std::clamp<int64_t>(in[1].at<int64_t>(i), 0, int64_t{1} << 40);
    baskets.push_back({{items.data() + starts[i], items.data() + starts[i + 1]}, count});
  }
  const auto found = learn::frequent_itemsets(std::move(baskets), mining, pipeline.context());
  if (!found) {
    fail(Error::Kind::Value, "FPGrowth: more than " + std::to_string(mining.limit) +
                                 " sets are frequent. Raise minSupport, or pass maxLength.");
  }
  const Array cells = Array::of<int64_t>(found->size());
  std::ranges::copy(*found, cells.data<int64_t>());
  return Table{cells.length, {chunked(cells, 1, pipeline.context())}}.outcome();
}

Outcome tree_sink(Pipeline& pipeline, const Spec&) {
  const Array points = points_of(pipeline);
  const int64_t width = pipeline.width(0), count = points.length / width;
  const Buffer cells =
      learn::KdTree::build(points.data<double>(), count, width, pipeline.context());
  return Table{1, {shared_cell(cells, learn::KdTree::cells_for(count, width))}}.outcome();
}

}  // namespace sunbear
