#pragma once

#include <memory>

#include "core/array.h"
#include "csv/missing.h"
#include "csv/morsel.h"
#include "csv/readings.h"

namespace sunbear::csv {

/// All columns take this many rows in turn, while their text is in the nearest cache.
constexpr int64_t kTileRows = 256;

/// Makes one column of one morsel, from up to `kTileRows` cells at a time.
class ColumnParser {
 public:
  virtual ~ColumnParser() = default;

  /// False, and of no more use, if the reading does not take one of them.
  virtual bool append(Cells cells) = 0;

  /// Every row has been appended.
  virtual Array finish() = 0;
};

/// For numbers, times and booleans. Its arguments must outlive it.
std::unique_ptr<ColumnParser> value_parser(const Reading& reading, const Missing& missing,
                                           int64_t rows);

/// Repetitive text gets a dictionary.
std::unique_ptr<ColumnParser> text_parser(const Reading& reading, const Missing& missing,
                                          int64_t rows);

}  // namespace sunbear::csv
