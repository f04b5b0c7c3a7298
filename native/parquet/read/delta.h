#pragma once

#include "parquet/read/bytes.h"

namespace sunbear::parquet::reader {

/// Integers in DELTA_BINARY_PACKED: blocks of packed differences, which wrap.
class Deltas {
 public:
  explicit Deltas(Bytes bytes);

  /// For `uint32_t` and `uint64_t`.
  template <class T>
  void read(T* out, int64_t count);

  /// The bytes after the last integer. None has been read yet.
  Bytes following() const;

 private:
  void start_miniblock();

  Bytes rest_;
  uint64_t miniblocks_;
  uint64_t miniblock_size_;
  /// Integers that have yet to be read.
  uint64_t left_;
  bool started_ = false;
  uint64_t last_;
  /// The current block: its least difference, and the widths of the miniblocks to come.
  uint64_t least_ = 0;
  Bytes widths_;
  /// The current miniblock.
  const uint8_t* packed_ = nullptr;
  uint64_t width_ = 0;
  uint64_t position_ = 0;
  uint64_t size_ = 0;
};

}  // namespace sunbear::parquet::reader
