// The sinks that joins and explosions are made of. They give row numbers; a gather moves the cells.
#include <cstdio>
#include <numeric>

#include "core/pages.h"
#include "core/parallel.h"
#include "kernels/concat.h"
#include "kernels/gather.h"
#include "kernels/keys/groups.h"
#include "kernels/keys/key_index.h"
#include "kernels/partition.h"
#include "simd/masks.h"
#include "stage/sinks/sinks.h"

namespace sunbear {
namespace {

/// Makes `copies(row)` rows of each input row. The results are the input row's number and
/// `value(row, copy)`, which is missing where negative. Refuses at once what could not be held.
template <class Copies, class Value>
Table expand(int64_t rows, const Spec& sink, const Context& context, Copies copies, Value value) {
  check_addressable(rows);
  const int64_t size = context.chunk_rows;
  std::vector<double> totals(divide_up(rows, size) + 1);
  parallel_ranges(context, rows, size, [&](int64_t begin, int64_t end) {
    double total = 0;
    for (int64_t row = begin; row < end; ++row) total += copies(row);
    totals[begin / size + 1] = total;
  });
  std::partial_sum(totals.begin(), totals.end(), totals.begin());
  if (sink["countOnly"].flag()) return {static_cast<int64_t>(std::min(totals.back(), 0x1p62))};
  char what[400];
  std::snprintf(what, sizeof what, "the result, with %.0f rows,", totals.back());
  pages::check_room(totals.back() * (2 * sizeof(Position) + sink["bytesPerRow"].count()), what);

  const int64_t total = static_cast<int64_t>(totals.back());
  const Array origins = Array::of<Position>(total);
  Array values = Array::of<Position>(total);
  parallel_ranges(context, rows, size, [&](int64_t begin, int64_t end) {
    int64_t out = static_cast<int64_t>(totals[begin / size]);
    const int64_t stop = static_cast<int64_t>(totals[begin / size + 1]);
    for (int64_t row = begin; row < end; ++row) {
      for (int64_t copy = 0, count = std::min(copies(row), stop - out); copy < count;
           ++copy, ++out) {
        origins.data<Position>()[out] = row;
        values.data<Position>()[out] = value(row, copy);
      }
    }
  });
  const Buffer present = bits::filled(total, false);
  parallel_ranges(context, total, size, [&](int64_t begin, int64_t end) {
    const Buffer part = simd::bitmap_of(
        end - begin, [in = values.data<Position>() + begin](int64_t i) { return in[i] >= 0; });
    bits::merge_into(present.as<uint64_t>(), begin, part.as<uint8_t>(), end - begin);
  });
  values.set_validity(present);
  return {total, {chunked(origins, 1, context), chunked(values, 1, context)}};
}

}  // namespace

Outcome index_sink(Pipeline& pipeline, const Spec&) {
  const auto index =
      std::make_shared<const KeyIndex>(collect_contiguous(pipeline), pipeline.context());
  return {index->earlier().length,
          {index},
          Spec(Spec::Record{{"unique", Spec(index->unique(pipeline.context()))}})};
}

Outcome group_sink(Pipeline& pipeline, const Spec&) {
  const Groups groups = group_rows(collect_contiguous(pipeline), pipeline.context());
  return Table{groups.ids.length, {chunked(groups.ids, 1, pipeline.context())}}.outcome();
}

Outcome pairs_sink(Pipeline& pipeline, const Spec& sink) {
  const Context& context = pipeline.context();
  const Groups groups = groups_of(pipeline.inputs().index(sink["input"]), context);
  const Partitions members = partition_rows(positions_in(groups.ids), 0, groups.count(), context);
  expect(pipeline.outputs() == 1 && pipeline.width(0) == 1, "the matches");
  std::vector<Array> parts(pipeline.morsels());
  parallel_for(context, parts.size(), [&](int64_t morsel) {
    parts[morsel] = gather(groups.ids, pipeline.run(morsel).columns[0]);
  });
  const Array matched = concat(Type::Int32, std::exchange(parts, {}), context);
  const Position* starts = members.starts.data<Position>();
  const int64_t unmatched = sink["keepUnmatched"].flag();
  return expand(
             matched.length, sink, context,
             [&](int64_t row) -> int64_t {
               const Position group = matched.at<Position>(row);
               return matched.is_valid(row) ? starts[group + 1] - starts[group] : unmatched;
             },
             [&](int64_t row, int64_t copy) {
               return matched.is_valid(row)
                          ? members.rows.at<Position>(starts[matched.at<Position>(row)] + copy)
                          : -1;
             })
      .outcome();
}

Outcome repeat_sink(Pipeline& pipeline, const Spec& sink) {
  expect(pipeline.outputs() == 1, "the counts");
  const Array counts = collect_contiguous(pipeline)[0];
  expect(counts.type == Type::Int64, "int64 counts");
  const auto copies = [&](int64_t row) {
    const int64_t count = counts.is_valid(row) ? counts.at<int64_t>(row) : 0;
    if (count < 0)
      fail(Error::Kind::Value, "cannot repeat a row " + std::to_string(count) + " times");
    return count;
  };
  return expand(counts.length, sink, pipeline.context(), copies,
                [](int64_t, int64_t copy) { return copy; })
      .outcome();
}

}  // namespace sunbear
