#include "core/parallel.h"
#include "kernels/concat.h"
#include "kernels/gather.h"
#include "kernels/keys/numbering.h"
#include "stage/groupby/grouping.h"

namespace sunbear::groupby {
namespace {

/// Fewer tasks than these would leave threads idle.
constexpr int64_t kFewTasks = 16;

/// The groups of some consecutive morsels.
struct Share {
  int64_t groups = 0;
  /// For each key, its cell in each group, in pieces.
  std::vector<std::vector<Array>> keys;
  Partial states;
};

/// The rows are numbered before any is aggregated, since states are made for a known count.
Share aggregate_share(const Grouping& by, int64_t begin, int64_t end) {
  Share share{.keys = std::vector<std::vector<Array>>(by.keys)};
  std::optional<Numbering> numbering;
  if (end - begin > 1) numbering.emplace(by.keys, by.context);
  std::vector<std::pair<Batch, Array>> numbered;
  for (int64_t morsel = begin; morsel < end; ++morsel) {
    Batch batch = by.pipeline.run(morsel);
    const std::span<const Array> keys = by.keys_of(batch.columns);
    Groups groups = numbering ? numbering->add(keys) : group_rows(keys, by.context.serial());
    for (size_t k = 0; k < by.keys && (groups.count() > 0 || morsel == 0); ++k)
      share.keys[k].push_back(take(keys[k], positions_in(groups.firsts)));
    share.groups += groups.count();
    numbered.emplace_back(std::move(batch), std::move(groups.ids));
  }
  numbering.reset();
  share.states = by.aggregation.start(share.groups);
  for (const auto& [batch, ids] : numbered) {
    by.aggregation.update(share.states, batch.columns, ids.data<Position>());
    by.context.check_cancelled();
  }
  return share;
}

/// Takes one key's cells out of all the shares.
Array take_key(std::span<Share> shares, size_t key, const Context& context) {
  std::vector<Array> pieces;
  for (Share& share : shares) std::ranges::move(share.keys[key], std::back_inserter(pieces));
  return concat(pieces[0].type, pieces, context);
}

/// Clustered keys have few groups in each share and many in all. A task then takes a range of
/// groups, and merges the shares that have any of them. Each group's shares merge in their
/// order, so here the cuts may depend on the threads.
Table by_ranges(const Grouping& by, std::span<const Share> shares, std::span<const int64_t> starts,
                const Groups& groups, std::vector<Column> columns) {
  const Context& context = by.context;
  const Aggregation& aggregation = by.aggregation;
  const auto ids_of = [&](size_t share) {
    return positions_in(groups.ids).subspan(starts[share], starts[share + 1] - starts[share]);
  };
  std::vector<Bounds> spans(shares.size());
  parallel_for(context, shares.size(), [&](int64_t share) {
    for (const Position id : ids_of(share)) spans[share] = spans[share] | Bounds{id, id};
  });
  const int64_t size = divide_up(groups.count(), context.threads);
  std::vector<std::vector<Array>> results(divide_up(groups.count(), size));
  parallel_ranges(context, groups.count(), size, [&](int64_t begin, int64_t end) {
    Partial total = aggregation.start(end - begin);
    for (size_t share = 0; share < shares.size(); ++share) {
      if (spans[share].max < begin || spans[share].min >= end) continue;
      const auto ids = ids_of(share);
      const Array own =
          positions_of(ids.size(), [&](int64_t g) { return ids[g] < end ? ids[g] - begin : -1; });
      aggregation.merge(total, shares[share].states, positions_in(own));
      context.check_cancelled();
    }
    results[begin / size] = aggregation.finish(std::move(total), context.serial());
  });
  for (size_t a = 0; a < aggregation.size(); ++a) {
    std::vector<Array> parts;
    for (std::vector<Array>& range : results) parts.push_back(std::move(range[a]));
    columns.push_back(
        chunked(concat(parts[0].type, parts, context), aggregation.width(a), context));
  }
  return {groups.count(), std::move(columns)};
}

}  // namespace

Table partial(const Grouping& by, int64_t expected_groups) {
  const Context& context = by.context;
  const Aggregation& aggregation = by.aggregation;
  Shares cuts = by.morsel_shares(1, expected_groups);
  if (by.keys > Numbering::kMostKeys) cuts.tasks = cuts.items;
  std::vector<Share> shares(cuts.tasks);
  parallel_for(context, cuts.tasks, [&](int64_t task) {
    shares[task] = aggregate_share(by, cuts.begin(task), cuts.begin(task + 1));
  });

  std::vector<Array> keys;
  for (size_t k = 0; k < by.keys; ++k) keys.push_back(take_key(shares, k, context));
  if (shares.size() == 1) {
    std::vector<Column> columns(keys.begin(), keys.end());
    return by.table_of(shares[0].groups, std::move(columns),
                       aggregation.finish(std::move(shares[0].states), context));
  }
  const Groups groups = group_rows(keys, context);
  std::vector<int64_t> starts{0};
  for (const Share& share : shares) starts.push_back(starts.back() + share.groups);
  const Shares merges(shares.size(), starts.back(), groups.count(), context);
  if (merges.tasks < kFewTasks && groups.count() > context.chunk_rows)
    return by_ranges(by, shares, starts, groups, by.first_keys(keys, groups));
  Partial total =
      aggregation.fold(merges.tasks, groups.count(), context, [&](Partial& states, int64_t task) {
        for (int64_t s = merges.begin(task); s < merges.begin(task + 1); ++s) {
          const Partial later = std::move(shares[s].states);
          aggregation.merge(states, later,
                            positions_in(groups.ids).subspan(starts[s], shares[s].groups));
        }
      });
  return by.table_of(groups.count(), by.first_keys(keys, groups),
                     aggregation.finish(std::move(total), context));
}

}  // namespace sunbear::groupby
