#pragma once

#include <mutex>

#include "core/array.h"

namespace sunbear {

/// Pages for the chunks of one column. The columns of a morsel are made side by side; if they
/// stayed there, dropping one column would free no page, only holes between the others.
class Arena {
 public:
  /// Moves a chunk's cells here, unless they are shared or few. Any thread may call it.
  /// `to_come` is how many more chunks like it there may be.
  void adopt(Array& chunk, int64_t to_come);

 private:
  void adopt(Buffer& buffer, int64_t size, int64_t expected);

  std::mutex mutex_;
  Buffer rest_;
  int64_t room_ = 0;
};

}  // namespace sunbear
