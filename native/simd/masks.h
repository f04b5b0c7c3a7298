#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "core/bitmap.h"
#include "simd/dispatch.h"

#ifdef SUNBEAR_X86
#include <emmintrin.h>
#endif

/// From tests on cells to bitmaps.
namespace sunbear::simd {

/// One bit for each of 64 bytes that are 0 or 1.
inline uint64_t pack_flags(const uint8_t* flags) {
  uint64_t word = 0;
#ifdef SUNBEAR_X86
  for (int i = 0; i < 64; i += 16) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(flags + i));
    word |= static_cast<uint64_t>(_mm_movemask_epi8(_mm_slli_epi64(bytes, 7))) << i;
  }
#else
  for (int i = 0; i < 8; ++i) word |= (bits::word(flags, i) * 0x0102040810204080 >> 56) << (8 * i);
#endif
  return word;
}

/// The bitmap whose bits are `test(i)`, for a test that can be vectorised.
template <class Test>
Buffer bitmap_of(int64_t count, Test test) {
  Buffer map = bits::allocate(count);
  vectorized([=, out = map.as<uint64_t>()](auto) {
    constexpr int64_t kBatch = 1024;
    alignas(64) uint8_t flags[kBatch] = {};
    for (int64_t first = 0; first < count; first += kBatch) {
      const int64_t size = std::min(kBatch, count - first);
      for (int64_t i = 0; i < size; ++i) flags[i] = test(first + i);
      for (int64_t i = 0; i < size; i += 64) out[(first + i) / 64] = pack_flags(flags + i);
    }
  });
  return map;
}

/// Whether `test(i)` holds throughout, for a test on cells of type `T`. It does not stop early.
template <class T, class Test>
bool all_of(int64_t count, Test test) {
  using Lane = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
  return vectorized([=](auto) {
    Lane failed = 0;
    for (int64_t i = 0; i < count; ++i) failed |= test(i) ? Lane{0} : ~Lane{0};
    return failed == 0;
  });
}

/// Writes `cell(i)` to `out[i]`, which nothing that `cell` reads may overlap.
template <class T, class Cell>
void generate(T* out, int64_t count, Cell cell) {
  vectorized([=](auto) {
#pragma GCC ivdep
    for (int64_t i = 0; i < count; ++i) out[i] = cell(i);
  });
}

}  // namespace sunbear::simd
