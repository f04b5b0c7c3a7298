#include "parquet/read/page_header.h"

namespace sunbear::parquet::reader {
namespace {

enum Wire {
  kStop,
  kTrue,
  kFalse,
  kI8,
  kI16,
  kI32,
  kI64,
  kDouble,
  kBinary,
  kList,
  kSet,
  kMap,
  kStruct
};

constexpr int kDeepest = 16;

void skip(Bytes& bytes, int type, int depth);

/// `read(id, type)` says whether it has read a field's value. The others are skipped.
template <class Read>
void read_struct(Bytes& bytes, int depth, Read read) {
  for (uint64_t id = 0;;) {
    const uint8_t head = bytes.byte();
    const int type = head & 15;
    if (type == kStop) return;
    id = head >> 4 ? id + (head >> 4) : bytes.zigzag();
    if (!read(id, type)) skip(bytes, type, depth + 1);
  }
}

void skip(Bytes& bytes, int type, int depth) {
  require(depth < kDeepest, "a page header that is not nested so deep");
  switch (type) {
    case kTrue:
    case kFalse: return;
    case kI8: return void(bytes.byte());
    case kI16:
    case kI32:
    case kI64: return void(bytes.varint());
    case kDouble: return void(bytes.take(8));
    case kBinary: return void(bytes.take(bytes.varint()));
    case kList:
    case kSet: {
      const uint8_t head = bytes.byte();
      // In a list a boolean takes a byte, so every item takes at least one.
      const int item = (head & 15) == kTrue || (head & 15) == kFalse ? kI8 : head & 15;
      for (uint64_t rest = head >> 4 == 15 ? bytes.varint() : head >> 4; rest > 0; --rest)
        skip(bytes, item, depth + 1);
      return;
    }
    case kStruct: return read_struct(bytes, depth, [](uint64_t, int) { return false; });
    default: corrupt("a page header");
  }
}

template <class T>
bool read_count(Bytes& bytes, int type, T& field) {
  const int64_t value = bytes.zigzag();
  require(type == kI32 && value >= 0 && value <= INT32_MAX, "a count in a page header");
  field = static_cast<T>(value);
  return true;
}

/// A field of the header that is particular to a kind of page.
bool read_detail(Bytes& bytes, PageHeader& header, PageKind kind, uint64_t id, int type) {
  const auto into = [&](auto& field) { return read_count(bytes, type, field); };
  if (id == 1) return into(header.values);
  if (id == (kind == PageKind::DataV2 ? 4 : 2)) return into(header.encoding);
  if (kind == PageKind::Data && id == 3) return into(header.definition_encoding);
  if (kind == PageKind::Data && id == 4) return into(header.repetition_encoding);
  if (kind == PageKind::DataV2 && id == 5) return into(header.definition_size);
  if (kind == PageKind::DataV2 && id == 6) return into(header.repetition_size);
  if (kind == PageKind::DataV2 && id == 7) header.compressed = type != kFalse;
  return false;
}

}  // namespace

PageHeader read_page_header(Bytes& bytes) {
  constexpr uint64_t kFirstDetail = 5;
  PageHeader header;
  std::optional<PageKind> detailed;
  read_struct(bytes, 0, [&](uint64_t id, int type) {
    if (id == 1) return read_count(bytes, type, header.kind);
    if (id == 2) return read_count(bytes, type, header.size);
    if (id == 3) return read_count(bytes, type, header.stored_size);
    if (id == 4 && type == kI32) {
      header.checksum = static_cast<uint32_t>(bytes.zigzag());
      return true;
    }
    if (type != kStruct || id < kFirstDetail || id > kFirstDetail + 3) return false;
    detailed = static_cast<PageKind>(id - kFirstDetail);
    read_struct(bytes, 1, [&](uint64_t inner, int inner_type) {
      return read_detail(bytes, header, *detailed, inner, inner_type);
    });
    return true;
  });
  require(detailed == header.kind, "a page header");
  return header;
}

}  // namespace sunbear::parquet::reader
