// reduce, and the choice of a plan for groupby.
#include "core/parallel.h"
#include "kernels/keys/numbering.h"
#include "stage/groupby/grouping.h"

namespace sunbear {
namespace {

using namespace groupby;

Table reduce(const Grouping& by) {
  const Aggregation& aggregation = by.aggregation;
  const Shares shares = by.morsel_shares(aggregation.total_width(), aggregation.total_width());
  std::vector<Partial> partials(shares.tasks);
  parallel_for(by.context, shares.tasks, [&](int64_t task) {
    for (int64_t morsel = shares.begin(task); morsel < shares.begin(task + 1); ++morsel) {
      // Read before anything can fail: a file's next morsel waits for this one.
      const Batch batch = by.pipeline.run(morsel);
      if (partials[task].empty()) partials[task] = aggregation.start(1);
      aggregation.update(partials[task], batch.columns, nullptr);
    }
  });
  Partial total = aggregation.merged(std::move(partials), 1, by.context);
  return by.table_of(1, {}, aggregation.finish(std::move(total), by.context));
}

Table group(const Grouping& by) {
  if (std::optional<Table> table = dense(by)) return std::move(*table);
  if (by.pipeline.morsels() == 1) return partial(by, 1);

  const Batch& first = by.pipeline.peek();
  const Groups sample = group_rows(by.keys_of(first.columns), by.context.serial());
  const int64_t groups = estimate_groups(sample);
  if (sample.count() <= 1 + first.rows / kRowsPerState)
    return partial(by, std::min(groups, 4 * sample.count()));

  // One table for all threads is as fast for a single number, and needs no merge.
  const bool compares_slowly = by.keys > 1 || first.columns[0].type == Type::Text;
  const bool fills_shares = by.pipeline.source().rows() && by.keys <= Numbering::kMostKeys &&
                            8 * kRowsPerState * groups <= first.rows * by.pipeline.morsels();
  // The estimate is a lower bound, and a loose one for skewed keys.
  return compares_slowly && fills_shares ? partial(by, 2 * groups) : whole(by);
}

}  // namespace

Outcome aggregate_sink(Pipeline& pipeline, const Spec& sink) {
  Spec::List types;
  if (sink["reportTypes"].flag()) {
    for (const Array& cells : pipeline.peek().columns)
      types.emplace_back(std::string(name_of(cells.type)));
  }
  const Grouping by(pipeline, sink);
  Outcome outcome = (by.keys == 0 ? reduce(by) : group(by)).outcome();
  outcome.sink_report = Spec(std::move(types));
  return outcome;
}

}  // namespace sunbear
