#pragma once

#include <bit>
#include <cstdint>

#include "simd/masks.h"

#ifdef SUNBEAR_X86
#include <immintrin.h>
#endif

/// What the tokenizer does to 64 bytes at a time, at each SIMD level. Bit `i` stands for byte `i`.
namespace sunbear::csv {

inline uint64_t bytes_equal(simd::Baseline, const char* block, char wanted) {
  uint8_t flags[64];
  for (int i = 0; i < 64; ++i) flags[i] = block[i] == wanted;
  return simd::pack_flags(flags);
}

/// Zero if all the bytes are ASCII.
inline uint64_t high_bits(simd::Baseline, const char* block) {
  uint64_t all = 0;
  for (int i = 0; i < 8; ++i) all |= bits::word(reinterpret_cast<const uint8_t*>(block), i);
  return all & 0x8080808080808080;
}

/// Each bit is the parity of those up to it: set from an opening quote until its closing one.
inline uint64_t prefix_xor(simd::Baseline, uint64_t mask) {
  for (int shift = 1; shift < 64; shift *= 2) mask ^= mask << shift;
  return mask;
}

/// Appends `base + i` for each set bit. It may overwrite 64 entries.
inline uint32_t* append_positions(simd::Baseline, uint32_t* out, uint32_t base, uint64_t mask) {
  uint32_t* const end = out + std::popcount(mask);
  // Eight at a time, wanted or not, so that the branch is one that can be predicted.
  for (; out < end; out += 8) {
    for (int i = 0; i < 8; ++i, mask &= mask - 1) out[i] = base + std::countr_zero(mask);
  }
  return end;
}

#ifdef SUNBEAR_X86
[[SUNBEAR_AVX2]] inline uint64_t bytes_equal(simd::Avx2, const char* block, char wanted) {
  const auto* halves = reinterpret_cast<const __m256i*>(block);
  const __m256i all = _mm256_set1_epi8(wanted);
  const uint32_t low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves), all));
  const uint32_t high =
      _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves + 1), all));
  return uint64_t{high} << 32 | low;
}

[[SUNBEAR_AVX2]] inline uint64_t high_bits(simd::Avx2, const char* block) {
  const auto* halves = reinterpret_cast<const __m256i*>(block);
  return static_cast<uint32_t>(_mm256_movemask_epi8(
      _mm256_or_si256(_mm256_loadu_si256(halves), _mm256_loadu_si256(halves + 1))));
}

[[SUNBEAR_AVX2]] inline uint64_t prefix_xor(simd::Avx2, uint64_t mask) {
  return _mm_cvtsi128_si64(_mm_clmulepi64_si128(_mm_cvtsi64_si128(mask), _mm_set1_epi8(-1), 0));
}

[[SUNBEAR_AVX512]] inline uint64_t bytes_equal(simd::Avx512, const char* block, char wanted) {
  return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(block), _mm512_set1_epi8(wanted));
}

[[SUNBEAR_AVX512]] inline uint64_t high_bits(simd::Avx512, const char* block) {
  return _mm512_movepi8_mask(_mm512_loadu_si512(block));
}

[[SUNBEAR_AVX512]] inline uint32_t* append_positions(simd::Avx512, uint32_t* out, uint32_t base,
                                                     uint64_t mask) {
  __m512i positions =
      _mm512_add_epi32(_mm512_set1_epi32(base),
                       _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0));
  for (int part = 0; part < 4; ++part, mask >>= 16) {
    const auto chosen = static_cast<uint16_t>(mask);
    _mm512_storeu_si512(out, _mm512_mask_compress_epi32(positions, chosen, positions));
    out += std::popcount(uint32_t{chosen});
    positions = _mm512_add_epi32(positions, _mm512_set1_epi32(16));
  }
  return out;
}
#endif

}  // namespace sunbear::csv
