#include "parquet/read/hybrid.h"

#include <algorithm>
#include <array>

#include "core/bitmap.h"
#include "simd/dispatch.h"

#ifdef SUNBEAR_X86
#include <immintrin.h>
#endif

namespace sunbear::parquet::reader {
namespace {

uint32_t number_at(const uint8_t* packed, int width, int64_t i) {
  return load<uint64_t>(packed + (i * width >> 3)) >> (i * width & 7) & bits::lowest(width);
}

/// Whole groups of eight numbers, each of which takes `width` bytes.
void unpack(simd::Baseline, const uint8_t* packed, int width, int64_t groups, uint32_t* out) {
  for (; groups > 0; --groups, packed += width, out += 8) {
    for (int i = 0; i < 8; ++i) out[i] = number_at(packed, width, i);
  }
}

#ifdef SUNBEAR_X86
/// With any more, a number and its offset within a byte would not fit a lane.
constexpr int kWidestInLanes = 25;

/// Each half of a vector is loaded from where its four numbers start. This says which of those
/// bytes go to each lane, and how far the lane is then shifted.
struct Lanes {
  uint32_t bytes[8];
  uint32_t shifts[8];
};

constexpr auto kLanes = [] {
  std::array<Lanes, kWidestInLanes + 1> table{};
  for (int width = 0; width <= kWidestInLanes; ++width) {
    for (int i = 0; i < 8; ++i) {
      const int bit = i * width - (i < 4 ? 0 : width / 2 * 8);
      table[width].bytes[i] = 0x03020100 + 0x01010101 * (bit / 8);
      table[width].shifts[i] = bit % 8;
    }
  }
  return table;
}();

[[SUNBEAR_AVX2]] inline void unpack(simd::Avx2, const uint8_t* packed, int width, int64_t groups,
                                    uint32_t* out) {
  if (width > kWidestInLanes) return unpack(simd::Baseline{}, packed, width, groups, out);
  const __m256i bytes = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(kLanes[width].bytes));
  const __m256i shifts = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(kLanes[width].shifts));
  const __m256i mask = _mm256_set1_epi32(bits::lowest(width));
  for (; groups > 0; --groups, packed += width, out += 8) {
    const __m256i halves = _mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(packed + width / 2),
                                               reinterpret_cast<const __m128i*>(packed));
    const __m256i lanes = _mm256_srlv_epi32(_mm256_shuffle_epi8(halves, bytes), shifts);
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out), _mm256_and_si256(lanes, mask));
  }
}
#endif

uint32_t legacy_number_at(const uint8_t* packed, int width, int64_t i) {
  return __builtin_bswap64(load<uint64_t>(packed + (i * width >> 3))) << (i * width & 7) >>
         (64 - width);
}

}  // namespace

Hybrid::Hybrid(Bytes runs, int width) : rest_(runs), width_(width) {
  require(width <= 32, "codes of at most 32 bits");
}

Hybrid Hybrid::legacy(Bytes& page, int width, int64_t count) {
  Hybrid levels({}, width);
  levels.packed_ = page.take((count * width + 7) / 8).data();
  levels.left_ = count;
  levels.highest_first_ = true;
  return levels;
}

void Hybrid::start_run() {
  const uint64_t head = rest_.varint();
  require(head <= UINT32_MAX, "a run of fewer than 2^31 values");
  left_ = head >> 1;
  if (head & 1) {
    // Some writers leave out the padding of the last group.
    const Bytes run = rest_.take(std::min<uint64_t>(left_ * width_, rest_.size()));
    left_ = width_ == 0 ? 8 * left_ : 8 * run.size() / width_;
    packed_ = run.data();
    position_ = 0;
  } else {
    const int size = (width_ + 7) / 8;
    repeated_ = load<uint32_t>(rest_.take(size).data()) & bits::lowest(8 * size);
    packed_ = nullptr;
  }
}

void Hybrid::read(uint32_t* out, int64_t count) {
  while (count > 0) {
    while (left_ == 0) start_run();
    int64_t size = std::min(count, left_);
    if (!packed_) {
      for (int64_t i = 0; i < size; i += 8) std::fill_n(out + i, 8, uint32_t{repeated_});
    } else if (highest_first_ || position_ % 8 != 0) {
      size = 1;
      *out = (highest_first_ ? legacy_number_at : number_at)(packed_, width_, position_);
    } else {
      simd::vectorized([=, packed = packed_ + position_ / 8 * width_, width = width_](auto isa) {
        unpack(isa, packed, width, (size + 7) / 8, out);
      });
    }
    position_ += size;
    left_ -= size;
    out += size;
    count -= size;
  }
}

bool Hybrid::skip_run(uint32_t value, int64_t count) {
  while (left_ == 0) start_run();
  if (packed_ || repeated_ != value || left_ < count) return false;
  left_ -= count;
  return true;
}

}  // namespace sunbear::parquet::reader
