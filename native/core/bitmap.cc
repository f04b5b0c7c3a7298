#include "core/bitmap.h"

#include "simd/dispatch.h"

namespace sunbear::bits {

int64_t count_set(const uint8_t* map, int64_t count) {
  return simd::vectorized([=](auto) {
    int64_t total = std::popcount(word(map, count / 64) & lowest(count % 64));
    for (int64_t w = 0; w < count / 64; ++w) total += std::popcount(word(map, w));
    return total;
  });
}

Buffer slice(const Buffer& map, int64_t offset, int64_t count) {
  Buffer whole_bytes = map.from(offset / 8);
  const int shift = offset % 8;
  if (shift == 0) return whole_bytes;
  const uint8_t* in = whole_bytes.as<uint8_t>();
  return from_words(
      count, [=](int64_t w) { return word(in, w) >> shift | word(in, w + 1) << (64 - shift); });
}

void merge_into(uint64_t* target, int64_t offset, const uint8_t* map, int64_t count) {
  if (count == 0) return;
  uint64_t* out = target + offset / 64;
  const int shift = offset % 64;
  const int64_t last = words(shift + count) - 1;
  const auto in = [=](int64_t w) {
    return w < 0 || 64 * w >= count ? 0
                                    : (map ? word(map, w) : ~uint64_t{0}) & lowest(count - 64 * w);
  };
  const auto shifted = [=](uint64_t high, uint64_t low) {
    return high << shift | low >> 1 >> (63 - shift);
  };
  // The words at the ends may be a neighbour's too. Those between are whole.
  for (const int64_t w : {int64_t{0}, last})
    __atomic_fetch_or(out + w, shifted(in(w), in(w - 1)), __ATOMIC_RELAXED);
  for (int64_t w = 1; w < last; ++w)
    out[w] = map ? shifted(word(map, w), word(map, w - 1)) : ~uint64_t{0};
}

}  // namespace sunbear::bits
