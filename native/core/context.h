#pragma once

#include <atomic>
#include <cstdint>

#include "core/error.h"

namespace sunbear {

/// What a running stage and its caller tell each other.
struct Signals {
  std::atomic<bool> cancelled{false};
  std::atomic<int64_t> morsels_done{0};
  std::atomic<int64_t> morsels{0};
};

/// How one stage is to run. A result may depend on `chunk_rows` in its rounding, and never on
/// `threads`.
struct Context {
  int threads = 1;
  /// Rows in a morsel. Tests set it to 3, so derive other grain sizes from it.
  int64_t chunk_rows = 16384;
  /// For tests: every key collides.
  bool constant_hash = false;
  Signals* signals = nullptr;

  /// For work inside a task, which is already one thread's share.
  Context serial() const { return {1, chunk_rows, constant_hash, signals}; }

  void check_cancelled() const {
    if (signals && signals->cancelled.load(std::memory_order_relaxed)) {
      fail(Error::Kind::Abort, "the query was aborted");
    }
  }
};

}  // namespace sunbear
