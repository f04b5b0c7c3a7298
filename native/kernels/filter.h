#pragma once

#include "core/array.h"

namespace sunbear {

/// The rows where a Bool array is true. Made once, then applied to each column.
class Selection {
 public:
  /// A missing cell selects nothing.
  explicit Selection(const Array& mask);

  int64_t count() const { return count_; }

  /// The selected row numbers, as Int32.
  const Array& positions();

  /// The selected rows of `values`, which is shared if that is all of them.
  Array apply(const Array& values, int64_t width = 1);

 private:
  Buffer bits_;
  int64_t length_;
  int64_t count_;
  std::optional<Array> positions_;
};

}  // namespace sunbear
