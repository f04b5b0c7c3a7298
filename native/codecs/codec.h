#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace sunbear {

enum class Codec {
  None,
  Snappy,
  Gzip,
  Brotli,
  Zstd,
  Lz4Block,   ///< Parquet's LZ4_RAW
  Lz4Hadoop,  ///< Parquet's deprecated LZ4: Hadoop's framing, or a bare block from older writers
  Lz4Frame,   ///< Arrow's
};

/// From "none", "snappy", "gzip", "brotli", "zstd", "lz4_block", "lz4_hadoop" or "lz4_frame".
Codec codec_named(std::string_view name);

/// Fills `out` exactly. `in` is untrusted: if it is corrupt, or holds more or fewer bytes than
/// `out`, this throws a Parser error. Neither span needs padding, and nothing outside is touched.
void decompress(Codec codec, std::span<const std::byte> in, std::span<std::byte> out);

/// The most that `size` bytes can grow to when they are compressed.
size_t compressed_bound(Codec codec, size_t size);

/// Returns how much of `out` it used, which must have room for `compressed_bound`. The same input
/// always gives the same bytes. Only gzip, brotli and zstd have levels. Lz4Hadoop is never written.
size_t compress(Codec codec, std::span<const std::byte> in, std::span<std::byte> out,
                std::optional<int> level = {});

}  // namespace sunbear
