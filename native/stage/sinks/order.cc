// The sinks that depend on the order of whole columns.
#include "core/parallel.h"
#include "kernels/concat.h"
#include "kernels/gather.h"
#include "kernels/order/asof.h"
#include "kernels/order/leaders.h"
#include "kernels/order/rank.h"
#include "kernels/order/search.h"
#include "kernels/order/sort.h"
#include "stage/sinks/sinks.h"

namespace sunbear {
namespace {

std::vector<SortKey> sort_keys(std::span<const Array> columns, const Spec& sink) {
  const Spec::List& order = sink["order"].list();
  expect(!order.empty() && order.size() == columns.size(), "a column for each sort key");
  std::vector<SortKey> keys;
  for (const Array& cells : columns) {
    const Spec& way = order[keys.size()];
    keys.push_back({cells, way["descending"].flag(), way["missingFirst"].flag()});
  }
  return keys;
}

Outcome one_column(const Array& cells, const Context& context) {
  return Table{cells.length, {chunked(cells, 1, context)}}.outcome();
}

constexpr struct {
  std::string_view name;
  Ranking::Method value;
} kMethods[] = {
    {"average", Ranking::Method::Average}, {"min", Ranking::Method::Min},
    {"max", Ranking::Method::Max},         {"first", Ranking::Method::First},
    {"dense", Ranking::Method::Dense},
};

/// For each cell of a block, the partition that it is ranked in; nothing if there is only one.
std::optional<Array> partitions_of(const Table& input, bool across, const Context& context) {
  const int64_t width = input.columns[0].width();
  std::optional<Array> groups;
  if (input.columns.size() > 1) {
    groups = contiguous(input.columns[1], context);
    expect(groups->type == Type::Int32 && groups->length == input.rows && !groups->validity,
           "a partition for each row");
  }
  if (width == 1 && !across) return groups;

  check_addressable(input.rows * width);
  const Array ids = Array::of<Position>(input.rows * width);
  const int64_t size = divide_up(context.chunk_rows, width);
  parallel_ranges(context, input.rows, size, [&](int64_t begin, int64_t end) {
    for (int64_t row = begin; row < end; ++row) {
      const int64_t first = groups ? groups->at<Position>(row) * width : 0;
      for (int64_t j = 0; j < width; ++j)
        ids.data<Position>()[row * width + j] = static_cast<Position>(across ? row : first + j);
    }
  });
  return ids;
}

}  // namespace

Outcome sort_sink(Pipeline& pipeline, const Spec& sink) {
  const Context& context = pipeline.context();
  const int64_t limit = sink["limit"].is_null() ? kMaxPosition : sink["limit"].count();
  const Array order = sort_rows(sort_keys(collect_contiguous(pipeline), sink), context, limit);
  return one_column(order, context);
}

Outcome leaders_sink(Pipeline& pipeline, const Spec& sink) {
  const Context& context = pipeline.context();
  const Table input = collect(pipeline);
  expect(input.columns.size() > 1, "keys to group by, and one to sort by");
  for (const Column& column : input.columns) expect(column.width() == 1, "single columns");
  const Array marks = mark_leaders(input.columns, sink["descending"].flag(),
                                   sink["missingFirst"].flag(), sink["count"].count(), context);
  return one_column(marks, context);
}

Outcome rank_sink(Pipeline& pipeline, const Spec& sink) {
  const Context& context = pipeline.context();
  expect(pipeline.outputs() == 1 || pipeline.outputs() == 2, "cells, and perhaps partitions");
  const Table input = collect(pipeline);
  const SortKey key{contiguous(input.columns[0], context), sink["descending"].flag(),
                    sink["missing"].text() == "top"};
  const Ranking ranking{sink["method"].choose(kMethods).value, sink["fraction"].flag(),
                        sink["missing"].text() == "keep"};
  const Array ranks =
      rank_cells(key, partitions_of(input, sink["across"].flag(), context), ranking, context);
  return Table{input.rows, {chunked(ranks, pipeline.width(0), context)}}.outcome();
}

Outcome asof_sink(Pipeline& pipeline, const Spec& sink) {
  const Context& context = pipeline.context();
  const Table input = collect(pipeline);
  expect(input.columns.size() == 1 || input.columns.size() == 2, "keys, and perhaps groups");
  const int64_t count = sink["left"].count();
  expect(count <= input.rows, "the left rows after the right");
  const auto side = [&](int64_t first, int64_t rows) {
    const auto cells = [&](const Column& column) {
      expect(column.width() == 1, "single columns");
      return column.slice(first, rows);
    };
    return OrderedSide{cells(input.columns[0]), input.columns.size() > 1
                                                    ? std::optional(cells(input.columns[1]))
                                                    : std::nullopt};
  };
  const Array positions = match_asof(side(input.rows - count, count), side(0, input.rows - count),
                                     sink["forward"].flag(), sink["exact"].flag(), context);
  return one_column(positions, context);
}

Outcome search_sink(Pipeline& pipeline, const Spec& sink) {
  const Context& context = pipeline.context();
  expect(pipeline.outputs() == 1 && pipeline.width(0) == 1, "one column");
  const Column cells = collect(pipeline).columns[0];
  const int64_t count = sink["needles"].count();
  const Array needles = contiguous(cells.slice(cells.rows() - count, count), context);
  const Column sorted = cells.slice(0, cells.rows() - count);
  return one_column(search_sorted(sorted, needles, sink["inclusive"].flag(), context), context);
}

}  // namespace sunbear
