#include "parquet/write/row_groups.h"

#include "kernels/gather.h"
#include "parquet/write/plain.h"

namespace sunbear::parquet::write {

Rows::Rows(Batch batch) : count(batch.rows), columns(std::move(batch.columns)) {
  for (Array& column : columns) {
    expect(column.length == count, "single columns");
    column = counted(std::move(column));
    // The few rows that a filter left must not keep a large dictionary alive.
    if (column.dictionary && column.dictionary->length > 4 * count) column = decoded(column);
    bytes += column.type == Type::Text ? 8 * count + text_bytes(column) : plain_bound({&column, 1});
  }
}

Rows Rows::slice(int64_t first, int64_t rows) const {
  Batch part{.rows = rows};
  for (const Array& column : columns) part.columns.push_back(column.slice(first, rows));
  return Rows(std::move(part));
}

RowGroupCutter::RowGroupCutter(size_t outputs, int64_t most_rows, int64_t most_bytes)
    : most_rows_(most_rows), most_bytes_(most_bytes) {
  expect(most_rows > 0 && most_bytes > 0, "room in a row group");
  open_.columns.resize(outputs);
}

void RowGroupCutter::add(const Rows& rows, std::vector<RowGroup>& full) {
  for (int64_t first = 0; first < rows.count;) {
    const int64_t count = rows_wanted(rows, first);
    const Rows part = count == rows.count ? rows : rows.slice(first, count);
    for (size_t c = 0; c < part.columns.size(); ++c) open_.columns[c].push_back(part.columns[c]);
    open_.rows += count;
    open_.bytes += part.bytes;
    first += count;
    if (open_.rows == most_rows_ || open_.bytes >= most_bytes_) close(full);
  }
}

int64_t RowGroupCutter::rows_wanted(const Rows& rows, int64_t first) const {
  int64_t room = most_bytes_ - open_.bytes;
  int64_t most = std::min(rows.count - first, most_rows_ - open_.rows);
  if (rows.bytes < room) return most;
  // The first `fitting` rows leave `room`. Steps grow until one is too far, and then shrink.
  int64_t fitting = 0;
  for (int64_t step = 1; fitting + 1 < most; step *= 2) {
    step = std::min(step, (most - fitting) / 2);
    const int64_t bytes = rows.slice(first + fitting, step).bytes;
    if (bytes < room) {
      fitting += step;
      room -= bytes;
    } else {
      most = fitting + step;
    }
  }
  return most;
}

void RowGroupCutter::finish(std::vector<RowGroup>& full) {
  if (open_.rows > 0 || !closed_any_) close(full);
}

void RowGroupCutter::close(std::vector<RowGroup>& full) {
  RowGroup next;
  next.columns.resize(open_.columns.size());
  full.push_back(std::exchange(open_, std::move(next)));
  closed_any_ = true;
}

}  // namespace sunbear::parquet::write
