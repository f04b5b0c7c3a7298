#include <cstdio>

#include "core/arena.h"
#include "core/pages.h"
#include "core/parallel.h"
#include "kernels/concat.h"
#include "stage/sinks/sinks.h"

namespace sunbear {
namespace {

/// A formula over very many rows would otherwise fill memory before it failed.
void check_room(Pipeline& pipeline, std::span<const size_t> computed) {
  if (!pipeline.rows() || pipeline.morsels() < 1024) return;
  const double rows = *pipeline.rows();
  double row_bytes = 0;
  double columns = 0;
  for (const size_t c : computed) {
    const Type type = pipeline.peek().columns[c].type;
    row_bytes += pipeline.width(c) * (is_number(type)      ? size_of(type)
                                      : type == Type::Text ? 4
                                                           : 0.125);
    columns += pipeline.width(c);
  }
  char what[100];
  std::snprintf(what, sizeof what, "the result, with %.0f rows and %.0f columns,", rows, columns);
  pages::check_room(rows * row_bytes, what);
}

}  // namespace

Table collect(Pipeline& pipeline) {
  const Context& context = pipeline.context();
  std::vector<size_t> computed;
  for (size_t c = 0; c < pipeline.outputs(); ++c) {
    if (!pipeline.stored(c)) computed.push_back(c);
  }

  std::vector<std::vector<Array>> chunks(pipeline.outputs());
  std::atomic<int64_t> rows{0};
  if (computed.empty() && pipeline.rows()) {
    rows = *pipeline.rows();
  } else {
    check_room(pipeline, computed);
    for (const size_t c : computed) chunks[c].resize(pipeline.morsels());
    std::vector<Arena> arenas(computed.size() > 1 ? pipeline.outputs() : 0);
    parallel_for(context, pipeline.morsels(), [&](int64_t morsel) {
      Batch batch = pipeline.run(morsel);
      rows.fetch_add(batch.rows, std::memory_order_relaxed);
      // Sealed here, while the cells are still in this core's cache.
      for (const size_t c : computed) {
        Array& chunk = chunks[c][morsel] = sealed(std::move(batch.columns[c]));
        if (!arenas.empty()) arenas[c].adopt(chunk, pipeline.morsels() - 1 - morsel);
      }
    });
  }

  Table table{rows};
  for (size_t c = 0; c < pipeline.outputs(); ++c) {
    if (const Column* stored = pipeline.stored(c)) {
      table.columns.push_back(*stored);
    } else {
      const Type type = chunks[c][0].type;
      table.columns.push_back(coalesce(type, std::move(chunks[c]), pipeline.width(c), context));
    }
  }
  return table;
}

std::vector<Array> collect_contiguous(Pipeline& pipeline) {
  std::vector<Array> arrays;
  for (Column& kept : collect(pipeline).columns) {
    const Column column = std::move(kept);
    expect(column.width() == 1, "single columns");
    arrays.push_back(contiguous(column, pipeline.context()));
  }
  return arrays;
}

Outcome collect_sink(Pipeline& pipeline, const Spec&) { return collect(pipeline).outcome(); }

}  // namespace sunbear
