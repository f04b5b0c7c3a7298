#include "core/parallel.h"
#include "kernels/concat.h"
#include "kernels/gather.h"
#include "stage/sinks/sinks.h"

namespace sunbear {
namespace {

/// The columns of `block`, one after another, in chunks that hold whole ones.
std::vector<Array> columns_as_rows(const Column& block, const Context& context) {
  const int64_t rows = block.rows();
  const int64_t width = block.width();
  const Array cells = contiguous(block, context);
  if (rows == 1) return {cells};
  check_addressable(cells.length);
  // At least a cache line of each row at a time.
  const int64_t band =
      std::max<int64_t>(context.chunk_rows / rows, rows <= context.chunk_rows ? 8 : 1);
  std::vector<Array> chunks(divide_up(width, band));
  parallel_ranges(context, width, band, [&](int64_t begin, int64_t end) {
    const Array at = Array::of<Position>((end - begin) * rows);
    Position* out = at.data<Position>();
    for (int64_t column = begin; column < end; ++column) {
      for (int64_t row = 0; row < rows; ++row) *out++ = static_cast<Position>(row * width + column);
    }
    chunks[begin / band] = sealed(take(cells, positions_in(at)));
  });
  return chunks;
}

}  // namespace

Outcome transpose_sink(Pipeline& pipeline, const Spec&) {
  const Context& context = pipeline.context();
  const Table table = collect(pipeline);
  expect(table.rows > 0 && !table.columns.empty(), "cells to transpose");

  // A single column is one row of the result as it stands, so many of them go in parallel.
  const bool across = std::ssize(table.columns) >= 2 * context.threads;
  std::vector<std::vector<Array>> parts(table.columns.size());
  parallel_for(across ? context : context.serial(), parts.size(), [&](int64_t c) {
    const Column& column = table.columns[c];
    const Context inner = across ? context.serial() : context;
    if (column.width() > 1) {
      parts[c] = columns_as_rows(column, inner);
    } else {
      Array row = contiguous(column, inner);
      parts[c] = {sealed(std::move(row))};
    }
  });

  std::vector<Array> chunks;
  for (const auto& part : parts) chunks.insert(chunks.end(), part.begin(), part.end());
  Column block = coalesce(table.columns[0].type(), std::move(chunks), table.rows, context);
  return Table{block.rows(), {std::move(block)}}.outcome();
}

}  // namespace sunbear
