#pragma once

#include "core/column.h"
#include "core/context.h"
#include "kernels/window/segments.h"

namespace sunbear {

/// An order for the cells of a column or a block, in which those that a window runs over are
/// consecutive. Only partitions and the columns of a block need cells to be moved.
class Arrangement {
 public:
  /// Down each column of a block of this shape; with `ids` (Int32, below the number of rows), down
  /// each partition of each column.
  static Arrangement down(int64_t rows, int64_t width, const Column* ids, const Context& context);

  /// Along each row.
  static Arrangement across(int64_t rows, int64_t width, const Context& context);

  /// It refers to this arrangement.
  Segments segments() const;

  /// The cells of `block`, as a single column in this order.
  Column arrange(const Column& block) const;

  /// The inverse of `arrange`.
  Column restore(const Column& cells) const;

 private:
  Arrangement(int64_t rows, int64_t width, bool across, const Context& context)
      : rows_(rows), width_(width), across_(across), context_(context) {}

  bool moves_cells() const { return !across_ && (width_ > 1 || order_.length > 0); }

  int64_t rows_;
  int64_t width_;
  bool across_;
  const Context& context_;
  /// With partitions: the rows in their order, unless that is the order they have; and where each
  /// partition starts.
  Array order_;
  Array starts_;
};

}  // namespace sunbear
