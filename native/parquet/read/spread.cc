#include "parquet/read/spread.h"

#include "simd/dispatch.h"

#ifdef SUNBEAR_X86
#include <immintrin.h>
#endif

namespace sunbear::parquet::reader {
namespace {

template <class T>
constexpr int kLanes = 64 / sizeof(T);

/// `kLanes` cells, which fit a buffer's padding: the next of `in` where a bit is set, or `filler`.
template <class T>
void expand(simd::Baseline, const T* in, uint64_t present, T filler, T* out) {
  if (present == bits::lowest(kLanes<T>)) return void(std::memcpy(out, in, 64));
  for (int i = 0; i < kLanes<T>; ++i) {
    const T bit = present >> i & 1;
    out[i] = (*in & -bit) | (filler & (bit - 1));
    in += bit;
  }
}

#ifdef SUNBEAR_X86
template <class T>
  requires(sizeof(T) >= 4)
[[SUNBEAR_AVX512]] void expand(simd::Avx512, const T* in, uint64_t present, T filler, T* out) {
  const __m512i cells = _mm512_loadu_si512(in);
  _mm512_storeu_si512(
      out, sizeof(T) == 4 ? _mm512_mask_expand_epi32(_mm512_set1_epi32(filler), present, cells)
                          : _mm512_mask_expand_epi64(_mm512_set1_epi64(filler), present, cells));
}
#endif

template <class T>
Buffer spread_numbers(const T* dense, const uint8_t* valid, T filler, int64_t length) {
  Buffer cells = Buffer::of<T>(length);
  simd::vectorized([=, out = cells.as<T>()](auto level) {
    const T* in = dense;
    for (int64_t first = 0; first < length; first += kLanes<T>) {
      const uint64_t present = bits::word(valid + first / 8, 0) & bits::lowest(kLanes<T>);
      expand(level, in, present, filler, out + first);
      in += std::popcount(present);
    }
  });
  return cells;
}

}  // namespace

Array spread(Array dense, const Buffer& validity, int64_t length) {
  if (dense.length == length) return dense;
  if (dense.length == 0) return Array::missing(dense.type, length);
  const uint8_t* valid = validity.as<uint8_t>();
  Array cells{.type = dense.type,
              .length = length,
              .nulls = length - dense.length,
              .validity = validity,
              .bytes = dense.bytes,
              .dictionary = dense.dictionary};
  int64_t next = 0;
  if (dense.type == Type::Bool) {
    cells.values = bits::from_test(
        length, [&](int64_t i) { return bits::get(valid, i) && dense.bit(next++); });
  } else if (dense.type == Type::Text && !dense.dictionary) {
    cells.values = Buffer::of<int64_t>(length + 1);
    const int64_t* in = dense.data<int64_t>();
    int64_t* offsets = cells.data<int64_t>();
    offsets[0] = in[0];
    for (int64_t i = 0; i < length; ++i) offsets[i + 1] = in[next += bits::get(valid, i)];
  } else {
    // All ones is a NaN, and 0 is a valid code.
    cells.values = visit_size(dense.dictionary ? Type::Int32 : dense.type, [&]<class T>(T) {
      return spread_numbers<T>(dense.data<T>(), valid, is_float(dense.type) ? ~T{0} : 0, length);
    });
  }
  if (is_float(dense.type) && dense.nulls != 0) {
    cells.nulls = Array::kUncounted;
    cells.validity = {};
  }
  return cells;
}

}  // namespace sunbear::parquet::reader
