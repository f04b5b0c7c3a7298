#pragma once

#include "codecs/matches.h"

namespace sunbear::codecs {

// The contracts are those of `decompress` and `compress` in codec.h.

void decode_snappy(In in, Out out);
void decode_lz4_block(In in, Out out);
void decode_lz4_hadoop(In in, Out out);
void decode_lz4_frame(In in, Out out);
void decode_gzip(In in, Out out);
void decode_brotli(In in, Out out);
void decode_zstd(In in, Out out);

size_t encode_snappy(In in, Out out, int);
size_t encode_lz4_block(In in, Out out, int);
size_t encode_lz4_frame(In in, Out out, int);
size_t encode_gzip(In in, Out out, int level);
size_t encode_brotli(In in, Out out, int level);
size_t encode_zstd(In in, Out out, int level);

}  // namespace sunbear::codecs
