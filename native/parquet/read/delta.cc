#include "parquet/read/delta.h"

#include <algorithm>
#include <span>

#include "core/bitmap.h"

namespace sunbear::parquet::reader {

Deltas::Deltas(Bytes bytes) : rest_(bytes) {
  const uint64_t block_size = rest_.varint();
  miniblocks_ = rest_.varint();
  require(miniblocks_ > 0 && miniblocks_ <= block_size && block_size <= INT32_MAX &&
              block_size % (8 * miniblocks_) == 0,
          "blocks of differences that divide evenly");
  miniblock_size_ = block_size / miniblocks_;
  left_ = rest_.varint();
  last_ = rest_.zigzag();
}

void Deltas::start_miniblock() {
  if (widths_.size() == 0) {
    least_ = rest_.zigzag();
    widths_ = rest_.take(miniblocks_);
  }
  width_ = widths_.byte();
  require(width_ <= 64, "differences of at most 64 bits");
  size_ = std::min(miniblock_size_, left_);
  position_ = 0;
  // The last miniblock need not be padded.
  const uint64_t padded = std::min<uint64_t>(miniblock_size_ * width_ / 8, rest_.size());
  packed_ = rest_.take(std::max(padded, (size_ * width_ + 7) / 8)).data();
}

template <class T>
void Deltas::read(T* out, int64_t count) {
  require(static_cast<uint64_t>(count) <= left_, "more values in a page");
  if (count > 0 && !std::exchange(started_, true)) {
    *out++ = static_cast<T>(last_);
    --count;
    --left_;
  }
  while (count > 0) {
    if (position_ == size_) start_miniblock();
    const int64_t size = std::min<uint64_t>(count, size_ - position_);
    const uint8_t* const packed = packed_;
    const uint64_t width = width_, least = least_, mask = bits::lowest(width);
    uint64_t last = last_;
    for (uint64_t bit = position_ * width; T& cell : std::span(out, size)) {
      uint64_t word = load<uint64_t>(packed + bit / 8) >> bit % 8;
      if (width > 57) word |= uint64_t{packed[bit / 8 + 8]} << 1 << (63 - bit % 8);
      cell = static_cast<T>(last += least + (word & mask));
      bit += width;
    }
    last_ = last;
    position_ += size;
    left_ -= size;
    out += size;
    count -= size;
  }
}

template void Deltas::read(uint32_t*, int64_t);
template void Deltas::read(uint64_t*, int64_t);

Bytes Deltas::following() const {
  Deltas ahead = *this;
  for (ahead.left_ -= left_ > 0; ahead.left_ > 0; ahead.left_ -= ahead.size_)
    ahead.start_miniblock();
  return ahead.rest_;
}

}  // namespace sunbear::parquet::reader
