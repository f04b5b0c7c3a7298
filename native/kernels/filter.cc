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
  const bool in_one_pass = width == 1 && (is_float(values.type) || !values.validity) &&
                           (is_number(values.type) || values.dictionary);
  if (!in_one_pass) return gather(values, positions(), width);
  Array kept{.type = values.type,
             .length = count_,
             .nulls = values.nulls == 0 ? 0 : Array::kUncounted,
             .dictionary = values.dictionary};
  kept.values = visit_size(values.dictionary ? Type::Int32 : values.type, [&]<class T>(T) {
    return compressed(values.data<T>(), bits_.as<uint64_t>(), length_, count_);
  });
  return kept;
}

}  // namespace sunbear
