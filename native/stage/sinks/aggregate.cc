// groupby and reduce. Groups come out in order of first appearance, by one of three plans:
//
//   dense     the keys' bounds are small, so a packed key is the group's slot and nothing is hashed
//   partial   the first morsel has few groups: each morsel is aggregated alone, then all are merged
//   whole     many groups: all rows are numbered by group first, then aggregated by number
//
// Each plan cuts the rows by their count alone, so floats round alike with any number of threads.
#include <bit>

#include "core/parallel.h"
#include "kernels/concat.h"
#include "kernels/gather.h"
#include "kernels/keys/groups.h"
#include "kernels/keys/packer.h"
#include "kernels/partition.h"
#include "stage/sinks/aggregation.h"
#include "stage/sinks/sinks.h"

namespace sunbear {
namespace {

using Partial = Aggregation::Partial;

/// A task sees this many rows for each state that it keeps, which pays for merging them.
constexpr int64_t kRowsPerState = 8;

/// Fewer than these would leave threads idle.
constexpr int64_t kFewShares = 16;

/// Consecutive items, dealt evenly to tasks that each keep `groups` states.
struct Shares {
  int64_t items;
  int64_t tasks;

  Shares(int64_t items, int64_t rows, int64_t groups, const Context& context) : items(items) {
    const uint64_t affordable = rows / std::max(kRowsPerState * groups, 2 * context.chunk_rows);
    tasks = std::clamp<int64_t>(std::bit_floor(affordable), 1, std::clamp<int64_t>(items, 1, 256));
  }

  int64_t begin(int64_t task) const { return items * task / tasks; }
};

class GroupBy {
 public:
  GroupBy(Pipeline& pipeline, const Spec& sink)
      : pipeline_(pipeline),
        context_(pipeline.context()),
        keys_(sink["keys"].count()),
        aggregation_(sink, pipeline) {
    expect(keys_ <= pipeline.outputs(), "the keys among the outputs");
    for (size_t k = 0; k < keys_; ++k) expect(pipeline.width(k) == 1, "single columns as keys");
  }

  Table run() {
    if (keys_ == 0) return reduce();
    if (const std::optional<KeyPacker> packer = dense_packer()) return dense(*packer);
    const Batch& first = pipeline_.peek();
    const bool few =
        pipeline_.morsels() == 1 || group_rows(keys_of(first.columns), context_.serial()).count() <=
                                        1 + first.rows / kRowsPerState;
    return few ? partial() : whole();
  }

 private:
  std::span<const Array> keys_of(const std::vector<Array>& columns) const {
    return {columns.data(), keys_};
  }

  Table table_of(int64_t groups, std::vector<Column> columns,
                 const std::vector<Array>& results) const {
    for (size_t a = 0; a < results.size(); ++a)
      columns.push_back(chunked(results[a], aggregation_.width(a), context_));
    return {groups, std::move(columns)};
  }

  Table reduce() {
    const std::optional<int64_t> rows = pipeline_.source().rows();
    const int64_t width = aggregation_.total_width();
    Shares shares(pipeline_.morsels(), rows.value_or(0) * width, width, context_);
    if (!rows) shares.tasks = shares.items;
    std::vector<Partial> partials(shares.tasks);
    parallel_for(context_, shares.tasks, [&](int64_t task) {
      for (int64_t morsel = shares.begin(task); morsel < shares.begin(task + 1); ++morsel) {
        // Read before anything can fail: a file's next morsel waits for this one.
        const Batch batch = pipeline_.run(morsel);
        if (partials[task].empty()) partials[task] = aggregation_.start(1);
        aggregation_.update(partials[task], batch.columns, nullptr);
      }
    });
    return table_of(
        1, {},
        aggregation_.finish(aggregation_.merged(std::move(partials), 1, context_), context_));
  }

  std::optional<KeyPacker> dense_packer() {
    const std::optional<int64_t> rows = pipeline_.source().rows();
    if (!rows || context_.constant_hash) return {};
    std::vector<Bounds> bounds;
    for (size_t k = 0; k < keys_; ++k) {
      const bool boolean = pipeline_.peek().columns[k].type == Type::Bool;
      const std::optional<Bounds> known = boolean ? Bounds{0, 1} : pipeline_.bounds(k);
      if (!known) return {};
      bounds.push_back(*known);
    }
    const std::optional<KeyPacker> packer = KeyPacker::over(bounds);
    const uint64_t most = std::clamp(*rows / (2 * kRowsPerState), int64_t{64},
                                     kMaxPosition / aggregation_.total_width() + 64);
    return packer && packer->size() <= most ? packer : std::nullopt;
  }

  /// The slots that some rows filled, in the order in which they did.
  struct Arrivals {
    std::vector<uint8_t> seen;
    std::vector<Position> order;

    void note(std::span<const Position> slots) {
      const uint8_t* flags = seen.data();
#pragma GCC unroll 4
      for (const Position slot : slots) {
        if (flags[slot]) [[likely]]
          continue;
        seen[slot] = true;
        order.push_back(slot);
      }
    }
  };

  Table dense(const KeyPacker& packer) {
    const int64_t slots = packer.size();
    const Shares shares(pipeline_.morsels(), *pipeline_.source().rows(), slots, context_);
    std::vector<Arrivals> arrivals(shares.tasks);
    Partial total =
        aggregation_.fold(shares.tasks, slots, context_, [&](Partial& partial, int64_t task) {
          Arrivals here{std::vector<uint8_t>(slots)};
          bool any_missing = false;
          for (int64_t morsel = shares.begin(task); morsel < shares.begin(task + 1); ++morsel) {
            const Batch batch = pipeline_.run(morsel);
            const Array ids = Array::of<Position>(batch.rows);
            packer.pack(keys_of(batch.columns), 0, batch.rows, ids.data<uint32_t>());
            for (const Array& key : keys_of(batch.columns)) any_missing |= key.nulls != 0;
            if (any_missing || here.order.size() < packer.combinations())
              here.note(positions_in(ids));
            aggregation_.update(partial, batch.columns, ids.data<Position>());
          }
          arrivals[task] = std::move(here);
        });
    for (int64_t task = 1; task < shares.tasks; ++task) arrivals[0].note(arrivals[task].order);

    const std::vector<Position>& order = arrivals[0].order;
    std::vector<Column> keys;
    for (size_t k = 0; k < keys_; ++k) {
      keys.push_back(
          chunked(packer.unpack(k, pipeline_.peek().columns[k].type, order), 1, context_));
    }
    std::vector<Array> results = aggregation_.finish(std::move(total), context_);
    const Array used = positions_of(order.size(), [&](int64_t i) { return order[i]; });
    for (size_t a = 0; a < results.size(); ++a)
      results[a] = gather(results[a], used, aggregation_.width(a));
    return table_of(order.size(), std::move(keys), results);
  }

  Table partial() {
    const int64_t morsels = pipeline_.morsels();
    std::vector<Partial> partials(morsels);
    std::vector<std::vector<Array>> distinct(keys_, std::vector<Array>(morsels));
    parallel_for(context_, morsels, [&](int64_t morsel) {
      const Batch batch = pipeline_.run(morsel);
      const Groups groups = group_rows(keys_of(batch.columns), context_.serial());
      for (size_t k = 0; k < keys_; ++k)
        distinct[k][morsel] = take(batch.columns[k], positions_in(groups.firsts));
      partials[morsel] = aggregation_.start(groups.count());
      aggregation_.update(partials[morsel], batch.columns, groups.ids.data<Position>());
    });

    std::vector<Array> keys;
    for (const auto& parts : distinct) keys.push_back(concat(parts[0].type, parts, context_));
    if (morsels == 1) {
      std::vector<Column> columns(keys.begin(), keys.end());
      return table_of(keys[0].length, std::move(columns),
                      aggregation_.finish(std::move(partials[0]), context_));
    }
    const Groups groups = group_rows(keys, context_);
    std::vector<int64_t> starts{0};
    for (const Array& part : distinct[0]) starts.push_back(starts.back() + part.length);
    const Shares shares(morsels, starts.back(), groups.count(), context_);
    if (shares.tasks < kFewShares && groups.count() > context_.chunk_rows)
      return by_ranges(partials, starts, groups, first_keys(keys, groups));
    Partial total = aggregation_.fold(
        shares.tasks, groups.count(), context_, [&](Partial& partial, int64_t task) {
          for (int64_t morsel = shares.begin(task); morsel < shares.begin(task + 1); ++morsel) {
            Partial later = std::move(partials[morsel]);
            aggregation_.merge(partial, later,
                               positions_in(groups.ids)
                                   .subspan(starts[morsel], starts[morsel + 1] - starts[morsel]));
          }
        });
    return table_of(groups.count(), first_keys(keys, groups),
                    aggregation_.finish(std::move(total), context_));
  }

  /// Clustered keys have few groups in each morsel and many in all. A task then takes a range of
  /// groups, and merges the morsels that have any of them. Each group's morsels merge in their
  /// order, so here the cuts may depend on the threads.
  Table by_ranges(const std::vector<Partial>& partials, std::span<const int64_t> starts,
                  const Groups& groups, std::vector<Column> columns) const {
    const auto ids_of = [&](size_t morsel) {
      return positions_in(groups.ids).subspan(starts[morsel], starts[morsel + 1] - starts[morsel]);
    };
    std::vector<Bounds> spans(partials.size());
    parallel_for(context_, partials.size(), [&](int64_t morsel) {
      for (const Position id : ids_of(morsel)) spans[morsel] = spans[morsel] | Bounds{id, id};
    });
    const int64_t size = divide_up(groups.count(), context_.threads);
    std::vector<std::vector<Array>> results(divide_up(groups.count(), size));
    parallel_ranges(context_, groups.count(), size, [&](int64_t begin, int64_t end) {
      Partial total = aggregation_.start(end - begin);
      for (size_t morsel = 0; morsel < partials.size(); ++morsel) {
        if (spans[morsel].max < begin || spans[morsel].min >= end) continue;
        const auto ids = ids_of(morsel);
        const Array own =
            positions_of(ids.size(), [&](int64_t g) { return ids[g] < end ? ids[g] - begin : -1; });
        aggregation_.merge(total, partials[morsel], positions_in(own));
        context_.check_cancelled();
      }
      results[begin / size] = aggregation_.finish(std::move(total), context_.serial());
    });
    for (size_t a = 0; a < aggregation_.size(); ++a) {
      std::vector<Array> parts;
      for (std::vector<Array>& range : results) parts.push_back(std::move(range[a]));
      columns.push_back(
          chunked(concat(parts[0].type, parts, context_), aggregation_.width(a), context_));
    }
    return {groups.count(), std::move(columns)};
  }

  std::vector<Column> first_keys(std::span<const Array> keys, const Groups& groups) const {
    std::vector<Column> columns;
    for (const Array& key : keys) {
      std::vector<Array> chunks(divide_up(groups.count(), context_.chunk_rows));
      parallel_ranges(
          context_, groups.count(), context_.chunk_rows, [&](int64_t begin, int64_t end) {
            chunks[begin / context_.chunk_rows] =
                sealed(take(key, positions_in(groups.firsts).subspan(begin, end - begin)));
          });
      columns.emplace_back(key.type, std::move(chunks));
    }
    return columns;
  }

  Table whole() {
    const Table input = collect(pipeline_);
    std::vector<Array> keys;
    for (size_t k = 0; k < keys_; ++k) keys.push_back(contiguous(input.columns[k], context_));
    const Groups groups = group_rows(keys, context_);
    const bool all_distinct = groups.count() == input.rows;
    std::vector<Column> columns =
        all_distinct ? std::vector(input.columns.begin(), input.columns.begin() + keys_)
                     : first_keys(keys, groups);
    keys.clear();
    if (aggregation_.size() == 0) return {groups.count(), std::move(columns)};
    if (groups.count() * 2 * kRowsPerState > input.rows)
      return shuffled(input, groups, std::move(columns));

    const std::vector<RowRange> pieces =
        cut_at_chunks(input.columns, {0, input.rows}, context_.chunk_rows);
    const Shares shares(pieces.size(), input.rows, groups.count(), context_);
    Partial total = aggregation_.fold(
        shares.tasks, groups.count(), context_, [&](Partial& partial, int64_t task) {
          for (int64_t p = shares.begin(task); p < shares.begin(task + 1); ++p) {
            std::vector<Array> cells;
            for (const Column& column : input.columns) cells.push_back(piece_of(column, pieces[p]));
            aggregation_.update(partial, cells, groups.ids.data<Position>() + pieces[p].first);
          }
        });
    return table_of(groups.count(), std::move(columns),
                    aggregation_.finish(std::move(total), context_));
  }

  /// Too many groups for each task to keep them all: each takes a range of groups, and their rows.
  Table shuffled(const Table& input, const Groups& groups, std::vector<Column> columns) const {
    const int shift = std::bit_width(static_cast<uint64_t>(context_.chunk_rows)) - 1;
    const int64_t count = divide_up(groups.count(), int64_t{1} << shift);
    const Partitions partitions = partition_rows(positions_in(groups.ids), shift, count, context_);
    std::vector<Array> cells(input.columns.size());
    for (const size_t c : aggregation_.outputs_read()) {
      if (!cells[c].values) cells[c] = contiguous(input.columns[c], context_);
    }

    std::vector<std::vector<Array>> chunks(aggregation_.size(), std::vector<Array>(count));
    parallel_for(context_, count, [&](int64_t p) {
      const Position* range = partitions.starts.data<Position>() + p;
      const Array rows = partitions.rows.slice(range[0], range[1] - range[0]);
      std::vector<Array> part(cells.size());
      for (size_t c = 0; c < cells.size(); ++c) {
        if (cells[c].values) part[c] = gather(cells[c], rows, input.columns[c].width());
      }
      const Array ids =
          positions_of(rows.length, [&, all = groups.ids.data<Position>()](int64_t i) {
            return all[rows.at<Position>(i)] - (p << shift);
          });
      Partial partial =
          aggregation_.start(std::min(int64_t{1} << shift, groups.count() - (p << shift)));
      aggregation_.update(partial, part, ids.data<Position>());
      std::vector<Array> results = aggregation_.finish(std::move(partial), context_.serial());
      for (size_t a = 0; a < results.size(); ++a) chunks[a][p] = sealed(std::move(results[a]));
    });
    for (size_t a = 0; a < chunks.size(); ++a)
      columns.emplace_back(chunks[a][0].type, chunks[a], aggregation_.width(a));
    return {groups.count(), std::move(columns)};
  }

  Pipeline& pipeline_;
  const Context& context_;
  const size_t keys_;
  const Aggregation aggregation_;
};

}  // namespace

Outcome aggregate_sink(Pipeline& pipeline, const Spec& sink) {
  Spec::List types;
  if (sink["reportTypes"].flag()) {
    for (const Array& cells : pipeline.peek().columns)
      types.emplace_back(std::string(name_of(cells.type)));
  }
  Outcome outcome = GroupBy(pipeline, sink).run().outcome();
  outcome.sink_report = Spec(std::move(types));
  return outcome;
}

}  // namespace sunbear
