#pragma once

#include <vector>

#include "core/context.h"
#include "parquet/read/hybrid.h"
#include "parquet/read/page_reader.h"
#include "parquet/read/values.h"

namespace sunbear::parquet::reader {

/// Some rows of a column that is inside another: a pair of levels for each value, missing value
/// and empty list.
struct Shreds {
  std::vector<uint8_t> repetitions;
  std::vector<uint8_t> definitions;
  /// Those that are defined all the way down.
  Array values;
};

/// Reads one leaf of the schema in one row group, from first row to last. It holds the dictionary
/// and one page.
class LeafReader {
 public:
  LeafReader(const Input& input, const Spec& leaf, const Spec& chunk, const Context& context);

  /// The next rows of a leaf that is a column by itself; and passing over them.
  Array cells(int64_t rows);
  void skip_cells(int64_t rows);

  /// The next rows of any leaf.
  Shreds shreds(int64_t rows);

  /// Instead of all `rows` rows: the entries of the dictionary, and the values that were written
  /// without it.
  Array entries(int64_t rows);

  /// After the last row, it must be.
  bool is_at_end_of_page() const { return left_ == 0; }

  uint32_t deepest_definition() const { return deepest_definition_; }

 private:
  /// Moves to the next data page that has values, if there is one, without reading it.
  bool next_page();
  void open_page();
  /// Makes sure that a page with values left is open. There may be none.
  bool fill();
  void read_dictionary();
  Array read_values(int64_t count);
  /// Reads `count` definition levels of a column by itself. The bitmap is empty if none is missing.
  Buffer read_validity(int64_t count);
  /// How many of the levels that are next on this page belong to the next `rows` rows, which it
  /// lowers.
  int64_t read_repetitions(int64_t& rows, std::vector<uint8_t>& out);
  Array joined(std::span<const Array> parts) const;

  const Context context_;
  const Physical physical_;
  const Spec& steps_;
  const uint32_t deepest_repetition_;
  const uint32_t deepest_definition_;
  /// What the steps give.
  const Type type_;
  PageReader pages_;
  std::optional<Array> dictionary_;

  const PageHeader* header_ = nullptr;
  Page page_;
  /// Levels that have yet to be read on this page.
  int64_t left_ = 0;
  Hybrid repetitions_;
  Hybrid definitions_;
  /// Opened on first use: a page of missing values may have no bytes for them.
  Values values_;
  /// Repetition levels that were decoded in search of a row's end, and are not read yet.
  Buffer ahead_;
  std::span<const uint32_t> unread_;
};

}  // namespace sunbear::parquet::reader
