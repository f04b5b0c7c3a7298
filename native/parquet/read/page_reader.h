#pragma once

#include "codecs/codec.h"
#include "core/buffer.h"
#include "io/input.h"
#include "parquet/read/page_header.h"

namespace sunbear::parquet::reader {

/// A page that has been read and decompressed.
struct Page {
  /// Of a version 2 page. Those of version 1 are at the start of `body`.
  Bytes repetitions;
  Bytes definitions;
  Bytes body;
  /// What those point into.
  Buffer stored;
  Buffer expanded;
};

/// The pages of one column in one row group, in order. It holds none of them.
class PageReader {
 public:
  /// `chunk` is a list: the offset, the size, the codec and the number of values.
  PageReader(const Input& input, const Spec& chunk);

  /// The next header, or null after the last. A page that is not `read` is passed over.
  const PageHeader* next();

  Page read();

  /// In all the pages, as the footer declares.
  int64_t values() const { return values_; }

 private:
  /// Makes the window start at `offset_` and hold at least `count` bytes.
  Bytes peek(int64_t count);

  const Input& input_;
  Codec codec_;
  int64_t offset_;
  int64_t end_;
  int64_t values_;
  PageHeader header_;
  /// Bytes that were read ahead, so that small pages do not cost a system call each.
  Buffer window_;
  int64_t window_start_ = 0;
  int64_t window_end_ = 0;
};

}  // namespace sunbear::parquet::reader
