#pragma once

#include <bit>
#include <cmath>
#include <string_view>

#include "core/text_builder.h"

/// The tagged bytes of an `object` cell. lib/columns/object-cells.ts defines the format.
namespace sunbear::object {

using Int128 = __int128;

enum class Tag : uint8_t {
  None,
  Boolean,
  Number,
  Timestamp,
  Timedelta,
  Text,
  List,
  Reference,
  Bytes,
  Struct,
  Map,
  BigInt
};

constexpr uint64_t kSign = uint64_t{1} << 63;
constexpr int64_t kNanosecondsPerSecond = 1'000'000'000;

inline void write_big_endian(TextBuilder& out, uint64_t value, int bytes) {
  char* at = out.reserve(bytes);
  for (int i = 0; i < bytes; ++i) at[i] = static_cast<char>(value >> 8 * (bytes - 1 - i));
  out.advance(bytes);
}

inline uint64_t read_big_endian(std::string_view cell, int offset, int bytes) {
  uint64_t value = 0;
  for (int i = 0; i < bytes; ++i) value = value << 8 | static_cast<uint8_t>(cell[offset + i]);
  return value;
}

inline void write_tag(TextBuilder& out, Tag tag) {
  write_big_endian(out, static_cast<uint8_t>(tag), 1);
}

inline void write_number(TextBuilder& out, double value, uint16_t excess = 0) {
  const uint64_t bits = std::bit_cast<uint64_t>(value + 0.0);
  write_tag(out, Tag::Number);
  write_big_endian(out, value < 0 ? ~bits : bits ^ kSign, 8);
  write_big_endian(out, excess, 2);
}

/// For any int64 or uint64.
inline void write_integer(TextBuilder& out, Int128 value) {
  constexpr int64_t kUnsafe = int64_t{1} << 53;
  if (value > -kUnsafe && value < kUnsafe) return write_number(out, static_cast<int64_t>(value));
  const uint64_t magnitude = static_cast<uint64_t>(value < 0 ? ~value : value);
  const int spare = static_cast<int>(std::bit_width(magnitude)) - 53;
  const Int128 floor = value >> spare << spare;
  write_number(out, static_cast<double>(floor), static_cast<uint16_t>(value - floor + 1));
}

/// A timestamp's zone is written after this.
inline void write_time(TextBuilder& out, Tag tag, int64_t ticks, int64_t per_second) {
  const int64_t rest = ticks % per_second;
  write_tag(out, tag);
  write_big_endian(out, static_cast<uint64_t>(ticks / per_second - (rest < 0)) ^ kSign, 8);
  write_big_endian(out,
                   (rest < 0 ? rest + per_second : rest) * (kNanosecondsPerSecond / per_second), 4);
}

/// Reads a cell. Bytes that are too few for their tag have none, so any text is safe to read.
class Cell {
 public:
  Cell(std::string_view bytes) : bytes_(bytes) {}

  Tag tag() const {
    constexpr size_t kLeast[] = {1, 2, 11, 13, 13, 1, 1, 9, 1, 1, 1, 2};
    const size_t tag = bytes_.empty() ? 0 : static_cast<uint8_t>(bytes_[0]);
    return tag < std::size(kLeast) && bytes_.size() >= kLeast[tag] ? Tag(tag) : Tag::None;
  }

  bool boolean() const { return bytes_[1] != 0; }
  std::string_view text() const { return bytes_.substr(1); }

  /// Whether a number is a safe integer, or was a bigint.
  bool is_integer() const {
    const double value = floor();
    if (excess() != 0) return std::abs(value) <= 0x1p64;
    return std::abs(value) < 0x1p53 && value == std::trunc(value);
  }
  Int128 integer() const {
    if (excess() == 0) return static_cast<int64_t>(floor());
    return static_cast<Int128>(floor()) + excess() - 1;
  }
  double number() const { return excess() == 0 ? floor() : floor() + (excess() - 1); }

  Int128 nanoseconds() const {
    const auto seconds = static_cast<int64_t>(read_big_endian(bytes_, 1, 8) ^ kSign);
    return Int128{seconds} * kNanosecondsPerSecond + read_big_endian(bytes_, 9, 4);
  }
  std::string_view zone() const { return bytes_.substr(13); }

 private:
  double floor() const {
    const uint64_t bits = read_big_endian(bytes_, 1, 8);
    return std::bit_cast<double>(bits & kSign ? bits ^ kSign : ~bits);
  }
  int excess() const { return static_cast<int>(read_big_endian(bytes_, 9, 2)); }

  std::string_view bytes_;
};

}  // namespace sunbear::object
