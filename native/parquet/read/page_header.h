#pragma once

#include <optional>

#include "parquet/read/bytes.h"

namespace sunbear::parquet::reader {

/// These have the numbers that parquet.thrift gives them.
enum class PageKind { Data = 0, Index = 1, Dictionary = 2, DataV2 = 3 };
enum class Encoding {
  Plain = 0,
  PlainDictionary = 2,
  Rle = 3,
  BitPacked = 4,
  DeltaBinaryPacked = 5,
  DeltaLengthByteArray = 6,
  DeltaByteArray = 7,
  RleDictionary = 8,
  ByteStreamSplit = 9,
};

/// Every size and count is from 0 to 2^31.
struct PageHeader {
  PageKind kind = PageKind::Index;
  int64_t stored_size = 0;
  int64_t size = 0;
  std::optional<uint32_t> checksum;
  /// Missing ones included.
  int64_t values = 0;
  Encoding encoding = Encoding::Plain;
  /// Of a version 1 page.
  Encoding repetition_encoding = Encoding::Rle;
  Encoding definition_encoding = Encoding::Rle;
  /// Of a version 2 page, whose levels are never compressed.
  int64_t repetition_size = 0;
  int64_t definition_size = 0;
  bool compressed = true;

  bool is_data() const { return kind == PageKind::Data || kind == PageKind::DataV2; }
  bool has_codes() const {
    return encoding == Encoding::PlainDictionary || encoding == Encoding::RleDictionary;
  }
};

/// Reads a header in Thrift's compact protocol.
PageHeader read_page_header(Bytes& bytes);

}  // namespace sunbear::parquet::reader
