#include "core/parallel.h"
#include "kernels/concat.h"
#include "kernels/gather.h"
#include "kernels/partition.h"
#include "stage/groupby/grouping.h"

namespace sunbear::groupby {
namespace {

/// Too many groups for each task to keep them all: each takes a range of groups, and their rows.
Table shuffled(const Grouping& by, const Table& input, const Groups& groups,
               std::vector<Column> columns) {
  const Context& context = by.context;
  const Aggregation& aggregation = by.aggregation;
  const int shift = std::bit_width(static_cast<uint64_t>(context.chunk_rows)) - 1;
  const int64_t count = divide_up(groups.count(), int64_t{1} << shift);
  const Partitions partitions = partition_rows(positions_in(groups.ids), shift, count, context);
  std::vector<Array> cells(input.columns.size());
  for (const size_t c : aggregation.outputs_read()) {
    if (!cells[c].values) cells[c] = contiguous(input.columns[c], context);
  }

  std::vector<std::vector<Array>> chunks(aggregation.size(), std::vector<Array>(count));
  parallel_for(context, count, [&](int64_t p) {
    const Position* range = partitions.starts.data<Position>() + p;
    const Array rows = partitions.rows.slice(range[0], range[1] - range[0]);
    std::vector<Array> part(cells.size());
    for (size_t c = 0; c < cells.size(); ++c) {
      if (cells[c].values) part[c] = gather(cells[c], rows, input.columns[c].width());
    }
    const Array ids = positions_of(rows.length, [&, all = groups.ids.data<Position>()](int64_t i) {
      return all[rows.at<Position>(i)] - (p << shift);
    });
    Partial partial =
        aggregation.start(std::min(int64_t{1} << shift, groups.count() - (p << shift)));
    aggregation.update(partial, part, ids.data<Position>());
    std::vector<Array> results = aggregation.finish(std::move(partial), context.serial());
    for (size_t a = 0; a < results.size(); ++a) chunks[a][p] = sealed(std::move(results[a]));
  });
  for (size_t a = 0; a < chunks.size(); ++a)
    columns.emplace_back(chunks[a][0].type, chunks[a], aggregation.width(a));
  return {groups.count(), std::move(columns)};
}

}  // namespace

Table whole(const Grouping& by) {
  const Context& context = by.context;
  const Aggregation& aggregation = by.aggregation;
  const Table input = collect(by.pipeline);
  std::vector<Array> keys;
  for (size_t k = 0; k < by.keys; ++k) keys.push_back(contiguous(input.columns[k], context));
  const Groups groups = group_rows(keys, context);
  const bool all_distinct = groups.count() == input.rows;
  std::vector<Column> columns =
      all_distinct ? std::vector(input.columns.begin(), input.columns.begin() + by.keys)
                   : by.first_keys(keys, groups);
  keys.clear();
  if (aggregation.size() == 0) return {groups.count(), std::move(columns)};
  if (groups.count() * 2 * kRowsPerState > input.rows)
    return shuffled(by, input, groups, std::move(columns));

  const std::vector<RowRange> pieces =
      cut_at_chunks(input.columns, {0, input.rows}, context.chunk_rows);
  const Shares shares(pieces.size(), input.rows, groups.count(), context);
  Partial total =
      aggregation.fold(shares.tasks, groups.count(), context, [&](Partial& partial, int64_t task) {
        for (int64_t p = shares.begin(task); p < shares.begin(task + 1); ++p) {
          std::vector<Array> cells;
          for (const Column& column : input.columns) cells.push_back(piece_of(column, pieces[p]));
          aggregation.update(partial, cells, groups.ids.data<Position>() + pieces[p].first);
        }
      });
  return by.table_of(groups.count(), std::move(columns),
                     aggregation.finish(std::move(total), context));
}

}  // namespace sunbear::groupby
