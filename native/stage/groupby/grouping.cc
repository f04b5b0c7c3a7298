#include "stage/groupby/grouping.h"

#include "core/parallel.h"
#include "kernels/concat.h"
#include "kernels/gather.h"

namespace sunbear::groupby {
namespace {

/// Waking the pool would take longer than aggregating one small morsel.
Context context_for(Pipeline& pipeline) {
  const Context& context = pipeline.context();
  if (pipeline.morsels() > 1) return context;
  const auto is_small = [&](const Array& cells) { return cells.length <= context.chunk_rows; };
  return std::ranges::all_of(pipeline.peek().columns, is_small) ? context.serial() : context;
}

}  // namespace

Shares::Shares(int64_t items, int64_t rows, int64_t groups, const Context& context) : items(items) {
  const auto affordable = [&](int64_t rows_per_state) {
    return rows / std::max(rows_per_state * groups, 2 * context.chunk_rows);
  };
  // Past enough tasks for most machines, more must be nearly free.
  const uint64_t wanted =
      std::max(std::min<int64_t>(32, affordable(kRowsPerState)), affordable(4 * kRowsPerState));
  tasks = std::clamp<int64_t>(std::bit_floor(wanted), 1, std::clamp<int64_t>(items, 1, 256));
}

Grouping::Grouping(Pipeline& pipeline, const Spec& sink)
    : pipeline(pipeline),
      context(context_for(pipeline)),
      keys(sink["keys"].count()),
      aggregation(sink, pipeline) {
  expect(keys <= pipeline.outputs(), "the keys among the outputs");
  for (size_t k = 0; k < keys; ++k) expect(pipeline.width(k) == 1, "single columns as keys");
}

Shares Grouping::morsel_shares(int64_t cells_per_row, int64_t states) const {
  const std::optional<int64_t> rows = pipeline.source().rows();
  Shares shares(pipeline.morsels(), rows.value_or(0) * cells_per_row, states, context);
  if (!rows) shares.tasks = shares.items;
  return shares;
}

std::vector<Column> Grouping::first_keys(std::span<const Array> keys, const Groups& groups) const {
  std::vector<Column> columns;
  for (const Array& key : keys) {
    std::vector<Array> chunks(divide_up(groups.count(), context.chunk_rows));
    parallel_ranges(context, groups.count(), context.chunk_rows, [&](int64_t begin, int64_t end) {
      chunks[begin / context.chunk_rows] =
          sealed(take(key, positions_in(groups.firsts).subspan(begin, end - begin)));
    });
    columns.emplace_back(key.type, std::move(chunks));
  }
  return columns;
}

Table Grouping::table_of(int64_t groups, std::vector<Column> columns,
                         const std::vector<Array>& results) const {
  for (size_t a = 0; a < results.size(); ++a)
    columns.push_back(chunked(results[a], aggregation.width(a), context));
  return {groups, std::move(columns)};
}

}  // namespace sunbear::groupby
