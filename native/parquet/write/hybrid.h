#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>

/// Parquet's mix of repeated and bit-packed runs, for levels and dictionary codes.
/// Each `put` returns the end of what it wrote, and may overwrite 16 bytes after that.
namespace sunbear::parquet::write {

inline uint8_t* put_varint(uint8_t* out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<uint8_t>(value | 0x80);
  *out++ = static_cast<uint8_t>(value);
  return out;
}

inline uint8_t* put_repeated(uint8_t* out, uint32_t value, int64_t count, int width) {
  out = put_varint(out, count << 1);
  std::memcpy(out, &value, sizeof value);
  return out + (width + 7) / 8;
}

/// What goes before `count` packed values, which are padded to a multiple of eight.
inline uint8_t* put_packed_header(uint8_t* out, int64_t count) {
  return put_varint(out, (count + 7) / 8 << 1 | 1);
}

template <class T>
uint8_t* put_eight(uint8_t* out, const T* values, int width) {
  if (width <= 16) [[likely]] {
    const auto four = [width](const T* at) {
      return uint64_t{at[0]} | uint64_t{at[1]} << width | uint64_t{at[2]} << 2 * width |
             uint64_t{at[3]} << 3 * width;
    };
    const uint64_t second = four(values + 4);
    const uint64_t words[] = {four(values) | second << 2 * width << 2 * width,
                              second >> (64 - 4 * width)};
    std::memcpy(out, words, sizeof words);
    return out + width;
  }
  uint64_t pending = 0;
  for (int i = 0, bits = 0; i < 8; ++i) {
    pending |= uint64_t{values[i]} << bits;
    for (bits += width; bits >= 8; bits -= 8, pending >>= 8) *out++ = static_cast<uint8_t>(pending);
  }
  return out;
}

template <class T>
uint8_t* put_packed(uint8_t* out, std::span<const T> values, int width) {
  if (values.empty()) return out;
  out = put_packed_header(out, values.size());
  for (; values.size() >= 8; values = values.subspan(8)) out = put_eight(out, values.data(), width);
  if (values.empty()) return out;
  T last[8] = {};
  std::ranges::copy(values, last);
  return put_eight(out, last, width);
}

/// The most that `put_hybrid` writes.
constexpr int64_t hybrid_bound(int64_t count, int width) { return count * (width + 2) / 8 + 64; }

/// `width` is from 1 to 32. Repeats are sought a block at a time, so that noise costs one test
/// each.
template <class T>
uint8_t* put_hybrid(uint8_t* out, std::span<const T> values, int width) {
  constexpr size_t kBlock = 32;
  size_t done = 0;
  for (size_t at = 0; at + kBlock <= values.size();) {
    const T* block = &values[at];
    if (block[0] != block[kBlock - 1] || std::memcmp(block, block + 1, (kBlock - 1) * sizeof(T))) {
      at += kBlock;
      continue;
    }
    out = put_packed(out, values.subspan(done, at - done), width);
    for (done = at + kBlock; done < values.size() && values[done] == block[0];) ++done;
    out = put_repeated(out, block[0], done - at, width);
    at = done;
  }
  return put_packed(out, values.subspan(done), width);
}

}  // namespace sunbear::parquet::write
