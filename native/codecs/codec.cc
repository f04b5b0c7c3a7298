#include "codecs/codec.h"

#include <string>

#include "codecs/formats.h"
#include "core/error.h"

namespace sunbear {
namespace codecs {

void corrupt(const char* codec) {
  fail(Error::Kind::Parser,
       std::string("the ") + codec + " data is corrupt, or is not of the size that it declares");
}

namespace {

void decode_none(In in, Out out) {
  if (in.size() != out.size()) corrupt("uncompressed");
  std::ranges::copy(in, out.begin());
}

size_t encode_none(In in, Out out, int) {
  std::ranges::copy(in, out.begin());
  return in.size();
}

struct Format {
  std::string_view name;
  void (*decode)(In, Out);
  size_t (*encode)(In, Out, int level);
  int usual_level = 0;
};

/// In the order of `Codec`.
constexpr Format kFormats[] = {
    {"none", decode_none, encode_none},         {"snappy", decode_snappy, encode_snappy},
    {"gzip", decode_gzip, encode_gzip, 6},      {"brotli", decode_brotli, encode_brotli, 4},
    {"zstd", decode_zstd, encode_zstd, 1},      {"lz4_block", decode_lz4_block, encode_lz4_block},
    {"lz4_hadoop", decode_lz4_hadoop, nullptr}, {"lz4_frame", decode_lz4_frame, encode_lz4_frame},
};

In bytes_of(std::span<const std::byte> span) {
  return {reinterpret_cast<const uint8_t*>(span.data()), span.size()};
}

Out bytes_of(std::span<std::byte> span) {
  return {reinterpret_cast<uint8_t*>(span.data()), span.size()};
}

}  // namespace
}  // namespace codecs

using codecs::bytes_of;
using codecs::kFormats;

Codec codec_named(std::string_view name) {
  const auto found = std::ranges::find(kFormats, name, &codecs::Format::name);
  expect(found != std::end(kFormats), "a known codec");
  return static_cast<Codec>(found - kFormats);
}

void decompress(Codec codec, std::span<const std::byte> in, std::span<std::byte> out) {
  // Some writers store nothing at all for no bytes.
  if (in.empty() && out.empty()) return;
  kFormats[static_cast<int>(codec)].decode(bytes_of(in), bytes_of(out));
}

size_t compressed_bound(Codec codec, size_t size) {
  // Snappy's worst case is the worst of all.
  return codec == Codec::None ? size : size + size / 6 + 128;
}

size_t compress(Codec codec, std::span<const std::byte> in, std::span<std::byte> out,
                std::optional<int> level) {
  const auto& format = kFormats[static_cast<int>(codec)];
  expect(format.encode, "a codec that can be written");
  expect(out.size() >= compressed_bound(codec, in.size()), "room for the compressed bytes");
  return format.encode(bytes_of(in), bytes_of(out), level.value_or(format.usual_level));
}

}  // namespace sunbear
