#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/column.h"
#include "core/context.h"
#include "core/parallel.h"
#include "core/spec.h"
#include "kernels/window/segments.h"

/// Functions whose result for a cell depends on its neighbours. They see partitions, the columns of
/// a block and its rows all alike, as segments of one column: see arrangement.h.
/// lib/algebra/operators/window.ts and rolling.ts say what each takes and gives.
namespace sunbear {

/// Where some rows lie in a column that is computed a block at a time, from first to last.
struct WindowPlace {
  int64_t before = 0;
  int64_t after = 0;
  /// For a search: whether the whole column's keys fall.
  bool falling = false;
  /// The bytes of what a scan has made of the rows before: a state for each run of them, in order.
  /// It leaves one, for those and its own.
  std::string states;
  /// Only that state is wanted. The result is void.
  bool folds_only = false;
};

struct WindowCall {
  /// Single columns of one length, which is not 0. There is at least one.
  std::span<const Column> arguments;
  const Segments& segments;
  const Spec& options;
  const Context& context;
  WindowPlace* place;

  int64_t length() const { return arguments[0].rows(); }

  void expect_numbers(size_t count) const {
    expect(count <= arguments.size(), "enough arguments");
    for (const Column& argument : arguments.first(count))
      expect(argument.type() == Type::Float64, "float64 cells");
  }

  /// Ranges that cover the cells, none of which spans two chunks of any argument.
  std::vector<RowRange> pieces() const {
    return cut_at_chunks(arguments, {0, length()}, context.chunk_rows);
  }
};

/// The column whose chunks are `compute(p)`, for each of some pieces.
template <class Compute>
Column map_pieces(Type type, size_t count, const Context& context, Compute compute) {
  std::vector<Array> chunks(count);
  parallel_for(context, count, [&](int64_t p) { chunks[p] = sealed(compute(p)); });
  return Column(type, std::move(chunks));
}

/// Each row of a column or a block, `periods` rows later. It shares the chunks.
Column shift_rows(const Column& column, int64_t periods, const Context& context);

Column window_shift(const WindowCall& call);
Column window_fill(const WindowCall& call);
Column window_interpolate(const WindowCall& call);
Column window_position(const WindowCall& call);
Column window_cumulative(const WindowCall& call);
Column window_rolling(const WindowCall& call);
Column window_search(const WindowCall& call);
Column window_weighted(const WindowCall& call);

}  // namespace sunbear
