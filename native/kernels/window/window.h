#pragma once

#include <span>

#include "core/column.h"
#include "core/context.h"
#include "core/spec.h"
#include "kernels/window/segments.h"

/// Functions whose result for a cell depends on its neighbours. They see partitions, the columns of
/// a block and its rows all alike, as segments of one column: see arrangement.h.
/// lib/algebra/operators/window.ts says what each takes and gives.
namespace sunbear {

struct WindowCall {
  /// Single columns of one length, which is not 0. There is at least one.
  std::span<const Column> arguments;
  const Segments& segments;
  const Spec& options;
  const Context& context;

  int64_t length() const { return arguments[0].rows(); }

  /// Ranges that cover the cells, none of which spans two chunks of any argument.
  std::vector<RowRange> pieces() const {
    return cut_at_chunks(arguments, {0, length()}, context.chunk_rows);
  }
};

/// Each row of a column or a block, `periods` rows later. It shares the chunks.
Column shift_rows(const Column& column, int64_t periods, const Context& context);

Column window_shift(const WindowCall& call);
Column window_fill(const WindowCall& call);
Column window_position(const WindowCall& call);
Column window_cumulative(const WindowCall& call);
Column window_rolling(const WindowCall& call);
Column window_expanding(const WindowCall& call);

}  // namespace sunbear
