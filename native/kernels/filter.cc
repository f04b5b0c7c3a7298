#include "kernels/filter.h"

#include "kernels/gather.h"
#include "simd/dispatch.h"

#ifdef SUNBEAR_X86
#include <immintrin.h>
#endif

namespace sunbear {
namespace {

/// Writes those of 64 cells that `mask` selects, and perhaps up to 64 bytes more.
template <class T>
void compress(simd::Baseline, const T* in, uint64_t mask, T* out) {
  for (; mask != 0; mask &= mask - 1) *out++ = in[std::countr_zero(mask)];
}

#ifdef SUNBEAR_X86
template <class T>
  requires(sizeof(T) >= 4)
[[SUNBEAR_AVX512]] void compress(simd::Avx512, const T* in, uint64_t mask, T* out) {
  constexpr int kLanes = 64 / sizeof(T);
  for (int i = 0; i < 64; i += kLanes) {
    const uint32_t lanes = (mask >> i) & bits::lowest(kLanes);
    const __m512i cells = _mm512_loadu_si512(in + i);
    _mm512_storeu_si512(out, sizeof(T) == 4 ? _mm512_maskz_compress_epi32(lanes, cells)
                                            : _mm512_maskz_compress_epi64(lanes, cells));
    out += std::popcount(lanes);
  }
}
#endif

uint64_t extract(simd::Baseline, uint64_t word, uint64_t mask) {
  uint64_t packed = 0;
  for (int at = 0; mask != 0; mask &= mask - 1)
    packed |= (word >> std::countr_zero(mask) & 1) << at++;
  return packed;
}

#ifdef SUNBEAR_X86
[[SUNBEAR_AVX2]] uint64_t extract(simd::Avx2, uint64_t word, uint64_t mask) {
  return _pext_u64(word, mask);
}
#endif

Buffer compressed_bits(const uint8_t* in, const uint64_t* mask, int64_t length, int64_t count) {
  Buffer kept = bits::filled(count + 64, false);
  simd::vectorized([=, out = kept.as<uint64_t>()](auto level) {
    for (int64_t w = 0, at = 0; w < bits::words(length); at += std::popcount(mask[w++])) {
      const uint64_t packed = extract(level, bits::word(in, w), mask[w]);
      out[at / 64] |= packed << at % 64;
      out[at / 64 + 1] = packed >> 1 >> (63 - at % 64);
    }
  });
  return kept;
}

template <class T>
Buffer compressed(const T* in, const uint64_t* mask, int64_t length, int64_t count) {
  Buffer kept = Buffer::of<T>(count);
  simd::vectorized([=, start = kept.as<T>()](auto level) {
    T* out = start;
    int64_t w = 0;
    for (; w < length / 64; ++w) {
      compress(level, in + 64 * w, mask[w], out);
      out += std::popcount(mask[w]);
    }
    if (length % 64 != 0) compress(simd::Baseline{}, in + 64 * w, mask[w], out);
  });
  return kept;
}

}  // namespace

Selection::Selection(const Array& mask) : length_(mask.length) {
  expect(mask.type == Type::Bool, "a boolean mask");
  bits_ = bits::from_words(length_, [&](int64_t w) {
    return bits::word(mask.data<uint8_t>(), w) & mask.valid_word(w) &
           bits::lowest(length_ - 64 * w);
  });
  count_ = bits::count_set(bits_.as<uint8_t>(), length_);
}

const Array& Selection::positions() {
  if (!positions_) {
    positions_ = Array::of<Position>(count_);
    Position* out = positions_->data<Position>();
    bits::for_each<true>(bits_.as<uint8_t>(), length_, [&](int64_t i) { *out++ = i; });
  }
  return *positions_;
}

Array Selection::apply(const Array& values, int64_t width) {
  expect(values.length == length_ * width, "a mask as long as its column");
  if (count_ == length_) return values;
  if (width > 1) return gather(values, positions(), width);
  if (values.type == Type::Text && !values.dictionary)
    return take(values, positions_in(positions()));

  const uint64_t* mask = bits_.as<uint64_t>();
  Array kept{.type = values.type, .length = count_, .dictionary = values.dictionary};
  if (values.type == Type::Bool) {
    kept.values = compressed_bits(values.data<uint8_t>(), mask, length_, count_);
  } else {
    kept.values = visit_size(values.dictionary ? Type::Int32 : values.type, [&]<class T>(T) {
      return compressed(values.data<T>(), mask, length_, count_);
    });
  }
  if (values.nulls == 0) return kept;
  if (is_float(values.type))
    kept.nulls = Array::kUncounted;
  else
    kept.set_validity(compressed_bits(values.valid_bits(), mask, length_, count_));
  return kept;
}

}  // namespace sunbear
