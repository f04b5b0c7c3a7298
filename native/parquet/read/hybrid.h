#pragma once

#include "parquet/read/bytes.h"

namespace sunbear::parquet::reader {

/// Small integers in Parquet's mix of repeated and bit-packed runs: levels, codes and booleans.
class Hybrid {
 public:
  Hybrid() = default;
  /// `width` is in bits.
  Hybrid(Bytes runs, int width);

  /// The deprecated BIT_PACKED levels: one run, with the highest bit first. It takes them from
  /// `page`.
  static Hybrid legacy(Bytes& page, int width, int64_t count);

  /// `out` is in a `Buffer`: up to 7 numbers after the last are overwritten.
  void read(uint32_t* out, int64_t count);

  /// Passes over the next `count` numbers, if they are one run of `value`.
  bool skip_run(uint32_t value, int64_t count);

 private:
  void start_run();

  Bytes rest_;
  int width_ = 0;
  /// Numbers left in the current run.
  int64_t left_ = 0;
  uint32_t repeated_ = 0;
  /// The current run if it is packed, and how many of its numbers have been read.
  const uint8_t* packed_ = nullptr;
  int64_t position_ = 0;
  bool highest_first_ = false;
};

}  // namespace sunbear::parquet::reader
