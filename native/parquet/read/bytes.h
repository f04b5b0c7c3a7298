#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "core/error.h"

namespace sunbear::parquet::reader {

/// Throws a Parser error. The source adds the file, the column and the row group.
[[noreturn]] inline void corrupt(const char* expected) {
  fail(Error::Kind::Parser, std::string("expected ") + expected);
}

inline void require(bool holds, const char* expected) {
  if (!holds) [[unlikely]]
    corrupt(expected);
}

template <class T>
T load(const void* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

/// The unread part of some untrusted bytes. They lie in a `Buffer`, so a load that starts within
/// them may go on into its padding.
class Bytes {
 public:
  Bytes() = default;
  Bytes(const uint8_t* data, size_t size) : at_(data), size_(size) {}

  const uint8_t* data() const { return at_; }
  size_t size() const { return size_; }
  std::string_view text() const { return {reinterpret_cast<const char*>(at_), size_}; }

  Bytes take(uint64_t count) {
    require(count <= size_, "more bytes in a page");
    const Bytes part(at_, count);
    at_ += count;
    size_ -= count;
    return part;
  }

  uint8_t byte() { return *take(1).data(); }

  /// As many bytes as the uint32 before them says.
  Bytes sized() { return take(load<uint32_t>(take(4).data())); }

  uint64_t varint() {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const uint8_t next = byte();
      value |= uint64_t{next & 0x7fu} << shift;
      if (next < 0x80) return value;
    }
    corrupt("a number of at most 64 bits");
  }

  int64_t zigzag() {
    const uint64_t folded = varint();
    return static_cast<int64_t>(folded >> 1 ^ -(folded & 1));
  }

 private:
  const uint8_t* at_ = nullptr;
  size_t size_ = 0;
};

}  // namespace sunbear::parquet::reader
