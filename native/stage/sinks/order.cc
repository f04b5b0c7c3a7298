// The sinks that depend on the order of whole columns.
#include "kernels/concat.h"
#include "kernels/order/sort.h"
#include "stage/sinks/sinks.h"

namespace sunbear {
namespace {

/// The last of `columns`, each with its entry in the sink's `order`.
std::vector<SortKey> sort_keys(std::span<const Array> columns, const Spec& sink) {
  const Spec::List& order = sink["order"].list();
  expect(!order.empty() && order.size() <= columns.size(), "a column for each sort key");
  std::vector<SortKey> keys;
  for (const Array& cells : columns.last(order.size())) {
    const Spec& way = order[keys.size()];
    keys.push_back({cells, way["descending"].flag(), way["missingFirst"].flag()});
  }
  return keys;
}

Outcome one_column(const Array& cells, const Context& context) {
  return Table{cells.length, {chunked(cells, 1, context)}}.outcome();
}

}  // namespace

Outcome sort_sink(Pipeline& pipeline, const Spec& sink) {
  const Context& context = pipeline.context();
  const int64_t limit = sink["limit"].is_null() ? kMaxPosition : sink["limit"].count();
  const Array order = sort_rows(sort_keys(collect_contiguous(pipeline), sink), context, limit);
  return one_column(order, context);
}

}  // namespace sunbear
