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
  uint64_t carry = 0;
  for (int64_t w = 0; w <= last; ++w) {
    const uint64_t in =
        (map ? word(map, w) : ~uint64_t{0}) & lowest(std::max<int64_t>(0, count - 64 * w));
    const uint64_t value = in << shift | carry;
    carry = shift == 0 ? 0 : in >> (64 - shift);
    if (w == 0 || w == last)
      __atomic_fetch_or(out + w, value, __ATOMIC_RELAXED);
    else
      out[w] = value;
  }
}

}  // namespace sunbear::bits
