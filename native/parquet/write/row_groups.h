#pragma once

#include <vector>

#include "stage/source.h"

namespace sunbear::parquet::write {

/// A batch that is fit to wait for its row group.
struct Rows {
  explicit Rows(Batch batch);

  Rows slice(int64_t first, int64_t count) const;

  int64_t count;
  /// Counted.
  std::vector<Array> columns;
  /// As plain arrays would take. It adds up over rows, however their cells are stored.
  int64_t bytes = 0;
};

struct RowGroup {
  int64_t rows = 0;
  int64_t bytes = 0;
  /// The pieces of each output.
  std::vector<std::vector<Array>> columns;
};

/// Ends a row group at the row with which it reaches either limit.
class RowGroupCutter {
 public:
  RowGroupCutter(size_t outputs, int64_t most_rows, int64_t most_bytes);

  /// Appends to `full` the groups that these next rows complete.
  void add(const Rows& rows, std::vector<RowGroup>& full);

  /// Appends the rest. A file with no rows has one empty group, which keeps its categories.
  void finish(std::vector<RowGroup>& full);

 private:
  int64_t rows_wanted(const Rows& rows, int64_t first) const;
  void close(std::vector<RowGroup>& full);

  const int64_t most_rows_;
  const int64_t most_bytes_;
  RowGroup open_;
  bool closed_any_ = false;
};

}  // namespace sunbear::parquet::write
