// The sinks of lib/engine/stage.ts that the device has.
#include "cuda/aggregates.h"
#include "cuda/moves.h"
#include "cuda/products.h"
#include "cuda/stage.h"
#include "cuda/window.h"

namespace sunbear::gpu {
namespace {

struct Drain {
  const device::Request& request;
  const Spec& sink;
  int64_t rows;
  Columns columns;

  /// There is at least one.
  Columns single_columns() const {
    expect(!columns.empty(), "a column");
    for (const Column& column : columns) expect(column.width == 1, "single columns");
    return columns;
  }
};

Outcome outcome_of(int64_t rows, Columns columns) {
  Outcome outcome{rows};
  for (const Column& column : columns) outcome.results.push_back({column});
  return outcome;
}

Outcome outcome_of(const Column& only) { return outcome_of(only.length / only.width, {&only, 1}); }

Direction direction_in(const Spec& spec) {
  return {spec["descending"].flag(), spec["missingFirst"].flag()};
}

Outcome collect_sink(const Drain& in) { return outcome_of(in.rows, in.columns); }

Outcome aggregate_sink(const Drain& in) {
  int64_t rows = in.rows;
  const std::vector<Column> results = aggregate(in.sink, in.columns, rows);
  return outcome_of(rows, results);
}

Outcome group_sink(const Drain& in) {
  return outcome_of(Column::of(group_rows(in.single_columns()).ids));
}

Outcome index_sink(const Drain& in) {
  Outcome outcome{in.rows};
  outcome.results.push_back({index_rows(in.single_columns(), outcome.unique)});
  return outcome;
}

Outcome pairs_sink(const Drain& in) {
  require(!in.sink["countOnly"].flag());
  const std::vector<Column> sides =
      pairs(input<KeyTable>(in.request, in.sink["input"]), in.single_columns()[0],
            in.sink["keepUnmatched"].flag(), in.sink["bytesPerRow"].count());
  return outcome_of(sides[0].length, sides);
}

Outcome sort_sink(const Drain& in) {
  std::vector<Direction> order;
  for (const Spec& way : in.sink["order"].list()) order.push_back(direction_in(way));
  expect(!order.empty(), "a sort key");
  const Vector<int32_t> rows = sort_rows(in.single_columns(), order);
  const int64_t limit = in.sink["limit"].is_null() ? in.rows : in.sink["limit"].count();
  return outcome_of(Column::of(rows.slice(0, std::min(limit, in.rows))));
}

Outcome leaders_sink(const Drain& in) {
  const Columns columns = in.single_columns();
  return outcome_of(leaders(group_rows(columns.first(columns.size() - 1)), columns.back(),
                            direction_in(in.sink), in.sink["count"].count()));
}

Outcome window_sink(const Drain& in) { return outcome_of(window(in.sink, in.columns)); }

Outcome transpose_sink(const Drain& in) {
  expect(in.rows > 0, "cells to transpose");
  return outcome_of(pack(in.columns, true));
}

Outcome gram_sink(const Drain& in) {
  const size_t split = in.sink["left"].count();
  expect(split > 0 && split < in.columns.size(), "columns on both sides");
  return outcome_of(gram(pack(in.columns.first(split)), pack(in.columns.subspan(split))));
}

const struct {
  std::string_view name;
  Outcome (*drain)(const Drain&);
} kSinks[] = {
    {"aggregate", aggregate_sink}, {"collect", collect_sink}, {"gram", gram_sink},
    {"group", group_sink},         {"index", index_sink},     {"leaders", leaders_sink},
    {"pairs", pairs_sink},         {"sort", sort_sink},       {"transpose", transpose_sink},
    {"window", window_sink},
};

}  // namespace

Outcome run_sink(const device::Request& request, Outputs outputs) {
  const Spec& sink = request.stage["sink"];
  return sink["kind"].choose(kSinks).drain({request, sink, outputs.rows, outputs.columns});
}

}  // namespace sunbear::gpu
