#pragma once

#include <algorithm>
#include <bit>
#include <optional>

#include "kernels/keys/groups.h"
#include "stage/groupby/aggregation.h"
#include "stage/sinks/sinks.h"

/// The plans for a groupby. Each gives its groups in order of first appearance, and cuts the rows
/// without regard to the threads, so that floats round alike with any number of them.
namespace sunbear::groupby {

using Partial = Aggregation::Partial;

/// A task sees at least this many rows for each state that it keeps, which pays for merging them.
constexpr int64_t kRowsPerState = 8;

/// Consecutive items, dealt evenly to tasks that each keep `groups` states.
struct Shares {
  int64_t items;
  int64_t tasks;

  Shares(int64_t items, int64_t rows, int64_t groups, const Context& context);

  int64_t begin(int64_t task) const { return items * task / tasks; }
};

/// A pipeline whose first outputs are keys, and what to compute for each group.
struct Grouping {
  Pipeline& pipeline;
  const Context context;
  const size_t keys;
  const Aggregation aggregation;

  Grouping(Pipeline& pipeline, const Spec& sink);

  std::span<const Array> keys_of(const std::vector<Array>& columns) const {
    return {columns.data(), keys};
  }

  /// Shares of the morsels. A file's next morsel waits for this one, so there each is its own.
  Shares morsel_shares(int64_t cells_per_row, int64_t states) const;

  /// The key of each group, as columns.
  std::vector<Column> first_keys(std::span<const Array> keys, const Groups& groups) const;

  /// The key `columns`, and then the aggregates' `results`.
  Table table_of(int64_t groups, std::vector<Column> columns,
                 const std::vector<Array>& results) const;
};

/// For keys with small bounds or small dictionaries: a packed key is the group's slot, and nothing
/// is hashed. Nothing if the bounds are large or not known.
std::optional<Table> dense(const Grouping& by);

/// For about `groups` groups, far fewer than rows: each share of the morsels is aggregated alone,
/// and then all are merged.
Table partial(const Grouping& by, int64_t groups);

/// For many groups: all rows are numbered by group first, and then aggregated by number.
Table whole(const Grouping& by);

}  // namespace sunbear::groupby
