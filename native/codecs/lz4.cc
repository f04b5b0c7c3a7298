#include <common/xxhash.h>

#include <optional>

#include "codecs/formats.h"

namespace sunbear::codecs {
namespace {

constexpr uint32_t kFrameMagic = 0x184d2204;
constexpr uint32_t kStoredBlock = 0x80000000;
enum FrameFlag : uint8_t {
  kHasDictionary = 1,
  kHasChecksum = 4,
  kHasSize = 8,
  kHasBlockChecksums = 16,
  kIndependentBlocks = 32,
  kVersion = 64,
};

/// Adds the bytes that continue a length of 15. False if they run past `end`.
bool extend(size_t& length, const uint8_t*& at, const uint8_t* end) {
  if (length != 15) return true;
  while (at < end) {
    length += *at;
    if (*at++ != 255) return true;
  }
  return false;
}

/// Decodes a block into `out` from `filled` on, and says how much of `out` is then filled.
/// Matches may reach back to the start of `out`.
std::optional<size_t> append_block(In block, Out out, size_t filled) {
  const uint8_t *at = block.data(), *const end = at + block.size();
  uint8_t *const start = out.data(), *to = start + filled, *const limit = start + out.size();
  while (at < end) {
    const size_t token = *at++;
    size_t count = token >> 4;
    if (count < 15 && end - at >= 18 && limit - to >= 16) [[likely]] {
      move_bytes<16>(to, at);
    } else {
      if (!extend(count, at, end) || count > static_cast<size_t>(std::min(end - at, limit - to)))
        break;
      std::copy_n(at, count, to);
      if (at + count == end) return to + count - start;
      if (end - (at + count) < 2) break;
    }
    to += count;
    const size_t offset = load<uint16_t>(at + count);
    at += count + 2;
    if (offset - 1 >= static_cast<size_t>(to - start)) break;
    size_t length = token & 15;
    if (length < 15 && offset >= length + 4 && limit - to >= 32) [[likely]] {
      move_bytes<32>(to, to - offset);
      to += length + 4;
    } else {
      if (!extend(length, at, end) || length + 4 > static_cast<size_t>(limit - to)) break;
      to = copy_match(to, offset, length + 4, limit);
    }
  }
  return std::nullopt;
}

/// Blocks, each after its big-endian sizes, unpacked and packed. False if `in` is not that.
bool decode_hadoop_blocks(In in, Out out) {
  while (in.size() >= 8) {
    const size_t size = __builtin_bswap32(load<uint32_t>(in.data()));
    const size_t packed = __builtin_bswap32(load<uint32_t>(in.data() + 4));
    if (packed > in.size() - 8 || size > out.size()) return false;
    if (append_block(in.subspan(8, packed), out.first(size), 0) != size) return false;
    in = in.subspan(8 + packed);
    out = out.subspan(size);
  }
  return in.empty() && out.empty();
}

In take(In& in, size_t bytes) {
  if (in.size() < bytes) corrupt("LZ4");
  const In taken = in.first(bytes);
  in = in.subspan(bytes);
  return taken;
}

uint32_t take_word(In& in) { return load<uint32_t>(take(in, 4).data()); }
uint32_t checksum(In bytes) { return XXH32(bytes.data(), bytes.size(), 0); }
uint8_t descriptor_checksum(In descriptor) { return checksum(descriptor) >> 8; }

/// Takes one frame, after its magic number, off `in`. Returns how much of `out` it filled.
size_t take_frame(In& in, Out out) {
  const uint8_t flags = in.empty() ? 0 : in[0];
  const In descriptor = take(in, flags & kHasSize ? 10 : 2);
  if ((flags & (0xc0 | kHasDictionary)) != kVersion) corrupt("LZ4");
  if (take(in, 1)[0] != descriptor_checksum(descriptor)) corrupt("LZ4");
  size_t filled = 0;
  while (const uint32_t header = take_word(in)) {
    const In block = take(in, header & ~kStoredBlock);
    if (flags & kHasBlockChecksums && take_word(in) != checksum(block)) corrupt("LZ4");
    if (header & kStoredBlock) {
      if (block.size() > out.size() - filled) corrupt("LZ4");
      std::ranges::copy(block, out.begin() + filled);
      filled += block.size();
    } else {
      const auto end = append_block(block, out, filled);
      if (!end) corrupt("LZ4");
      filled = *end;
    }
  }
  if (flags & kHasChecksum && take_word(in) != checksum(out.first(filled))) corrupt("LZ4");
  return filled;
}

uint8_t* put_extension(uint8_t* to, size_t length) {
  if (length < 15) return to;
  for (length -= 15; length >= 255; length -= 255) *to++ = 255;
  return store<uint8_t>(to, length);
}

uint8_t* put_token(uint8_t* to, size_t literals, size_t match) {
  *to++ = std::min<size_t>(literals, 15) << 4 | std::min<size_t>(match, 15);
  return put_extension(to, literals);
}

}  // namespace

void decode_lz4_block(In in, Out out) {
  if (append_block(in, out, 0) != out.size()) corrupt("LZ4");
}

void decode_lz4_hadoop(In in, Out out) {
  if (!decode_hadoop_blocks(in, out)) decode_lz4_block(in, out);
}

void decode_lz4_frame(In in, Out out) {
  while (!in.empty()) {
    const uint32_t magic = take_word(in);
    const bool skippable = magic >> 4 == 0x184d2a5;
    if (skippable) {
      take(in, take_word(in));
    } else {
      if (magic != kFrameMagic) corrupt("LZ4");
      out = out.subspan(take_frame(in, out));
    }
  }
  if (!out.empty()) corrupt("LZ4");
}

size_t encode_lz4_block(In in, Out out, int) {
  uint8_t* to = out.data();
  const In rest =
      find_matches(in, [&to](const uint8_t* literal, size_t count, size_t offset, size_t length) {
        to = copy_literal(put_token(to, count, length - 4), literal, count);
        to = put_extension(store<uint16_t>(to, offset), length - 4);
      });
  return std::ranges::copy(rest, put_token(to, rest.size(), 0)).out - out.data();
}

size_t encode_lz4_frame(In in, Out out, int) {
  constexpr size_t kBlockBytes = 4 << 20;
  constexpr uint8_t kDescriptor[] = {kVersion | kIndependentBlocks, 7 << 4};  // 7 means 4 MiB
  uint8_t* to = std::ranges::copy(kDescriptor, store(out.data(), kFrameMagic)).out;
  *to++ = descriptor_checksum(kDescriptor);
  while (!in.empty()) {
    const In block = take(in, std::min(in.size(), kBlockBytes));
    uint32_t header = encode_lz4_block(block, out.subspan(to + 4 - out.data()), 0);
    if (header >= block.size()) {
      std::ranges::copy(block, to + 4);
      header = block.size() | kStoredBlock;
    }
    to = store(to, header) + (header & ~kStoredBlock);
  }
  return store<uint32_t>(to, 0) - out.data();
}

}  // namespace sunbear::codecs
