#include "kernels/order/radix.h"

#include <algorithm>
#include <utility>

#include "core/parallel.h"
#include "simd/dispatch.h"

namespace sunbear {
namespace {

constexpr int64_t kFewEntries = 24;
constexpr int kDigitBits = 11;

int width_of(Word word) { return std::bit_width(word); }

void insertion_sort(Entries entries, int64_t count) {
  for (int64_t i = 1; i < count; ++i) {
    const Word word = entries.words[i];
    const Position row = entries.rows[i];
    int64_t j = i;
    for (; j > 0 && entries.words[j - 1] > word; --j) {
      entries.words[j] = entries.words[j - 1];
      entries.rows[j] = entries.rows[j - 1];
    }
    entries.words[j] = word;
    entries.rows[j] = row;
  }
}

template <class BucketOf>
void scatter(Entries from, int64_t count, Entries to, Position* cursors, BucketOf bucket_of) {
  for (int64_t i = 0; i < count; ++i) {
    const Word word = from.words[i];
    const Position at = cursors[bucket_of(word)]++;
    to.words[at] = word;
    to.rows[at] = from.rows[i];
  }
}

/// Sorts by `(word - min) >> shift`, which is two digits. Not inlined: its caller recurses.
[[gnu::noinline]] void sort_by_prefix(Entries entries, int64_t count, Entries scratch, Word min,
                                      int shift, int digit_bits) {
  const Word size = Word{1} << digit_bits;
  const auto low = [=](Word word) { return ((word - min) >> shift) & (size - 1); };
  const auto high = [=](Word word) { return (word - min) >> (shift + digit_bits); };
  Position lows[1 << kDigitBits];
  Position highs[1 << kDigitBits];
  std::fill_n(lows, size, 0);
  std::fill_n(highs, size, 0);
  for (int64_t i = 0; i < count; ++i) {
    const Word word = entries.words[i];
    ++lows[low(word)];
    ++highs[high(word)];
  }
  Position next_low = 0, next_high = 0;
  for (Word digit = 0; digit < size; ++digit) {
    next_low += std::exchange(lows[digit], next_low);
    next_high += std::exchange(highs[digit], next_high);
  }
  scatter(entries, count, scratch, lows, low);
  scatter(scratch, count, entries, highs, high);
}

/// A rising map from words to buckets. The extent is cut into equal cells; where a sample finds
/// them sparse they share a bucket, and where it finds one crowded it is cut further. So floats,
/// whose high bits are nearly all alike, spread as well as integers.
class BucketMap {
 public:
  BucketMap(const Word* words, int64_t count, Extent extent, int64_t wanted)
      : min_(extent.min),
        shift_(std::max(0, width_of(extent.max - extent.min) - kCellBits)),
        cells_(((extent.max - min_) >> shift_) + 1) {
    std::vector<uint32_t> hits(cells_.size());
    const int64_t samples = wanted * kSamplesPerBucket;
    for (int64_t i = 0; i < samples; ++i)
      ++hits[(words[sample_place(i, samples, count)] - min_) >> shift_];

    uint32_t filled = 0;
    for (size_t c = 0; c < cells_.size(); ++c) {
      // A bucket spans few cells even if the sample misleads, which bounds the depth of the sort.
      if (c % kMostCells == 0 || filled + hits[c] > kSamplesPerBucket) {
        ++size_;
        filled = 0;
      }
      const int cuts = std::min(shift_, width_of(hits[c] / (2 * kSamplesPerBucket)));
      cells_[c] = {static_cast<uint16_t>(size_ - 1), static_cast<uint16_t>(shift_ - cuts)};
      size_ += (1 << cuts) - 1;
      filled += hits[c];
    }
  }

  int64_t size() const { return size_; }

  auto function() const {
    return [min = min_, shift = shift_, within = bits::lowest(shift_),
            cells = cells_.data()](Word word) {
      const Cell cell = cells[(word - min) >> shift];
      return cell.first + (((word - min) & within) >> cell.shift);
    };
  }

 private:
  static constexpr int kCellBits = 12;
  static constexpr size_t kMostCells = 128;
  static constexpr uint32_t kSamplesPerBucket = 8;

  struct Cell {
    uint16_t first;
    uint16_t shift;
  };

  Word min_;
  int shift_;
  std::vector<Cell> cells_;
  int64_t size_ = 0;
};

}  // namespace

Extent Extent::of(const Word* words, int64_t count) {
  if (count == 0) return {};
  return simd::vectorized([=](auto) {
    Word min = words[0], max = words[0], falls = 0;
    for (int64_t i = 1; i < count; ++i) {
      min = std::min(min, words[i]);
      max = std::max(max, words[i]);
      falls += words[i] < words[i - 1];
    }
    return Extent{min, max, falls == 0};
  });
}

Extent Extent::then(const Extent& later) const {
  return {std::min(min, later.min), std::max(max, later.max),
          sorted && later.sorted && max <= later.min};
}

void sort_in_cache(Entries entries, int64_t count, Entries scratch) {
  if (count <= kFewEntries) return insertion_sort(entries, count);
  const Word* words = entries.words;
  const Extent extent = Extent::of(words, count);
  if (extent.sorted) return;

  // With many more prefixes than entries, few are left tied for the loop below.
  const int differing = width_of(extent.max - extent.min);
  const int digit_bits = std::min({kDigitBits, (width_of(count) + 6) / 2, (differing + 1) / 2});
  const int shift = std::max(0, differing - 2 * digit_bits);
  sort_by_prefix(entries, count, scratch, extent.min, shift, digit_bits);
  if (shift == 0) return;

  const auto prefix = [&](int64_t i) { return (words[i] - extent.min) >> shift; };
  for (int64_t i = 1; i < count; ++i) {
    if (words[i - 1] <= words[i]) [[likely]]
      continue;
    int64_t first = i - 1;
    while (first > 0 && prefix(first - 1) == prefix(i)) --first;
    while (i + 1 < count && prefix(i + 1) == prefix(first)) ++i;
    sort_in_cache(entries + first, i + 1 - first, scratch);
  }
}

std::vector<Position> deal(Entries from, int64_t count, Extent extent, Entries to,
                           const Context& context) {
  const int64_t wanted = std::clamp<int64_t>(2 * count / context.chunk_rows, 4, 512);
  const BucketMap map(from.words, count, extent, wanted);
  const int64_t buckets = map.size();
  const int64_t size = std::max(context.chunk_rows, divide_up(count, 8 * context.threads));
  const int64_t ranges = divide_up(count, size);
  std::vector<std::vector<Position>> cursors(ranges);
  parallel_ranges(context, count, size, [&](int64_t begin, int64_t end) {
    std::vector<Position>& counts = cursors[begin / size];
    counts.resize(buckets);
    const auto bucket_of = map.function();
    for (int64_t i = begin; i < end; ++i) ++counts[bucket_of(from.words[i])];
  });

  std::vector<Position> starts(buckets + 1, count);
  Position next = 0;
  for (int64_t b = 0; b < buckets; ++b) {
    starts[b] = next;
    for (std::vector<Position>& range : cursors) next += std::exchange(range[b], next);
  }
  parallel_ranges(context, count, size, [&](int64_t begin, int64_t end) {
    scatter(from + begin, end - begin, to, cursors[begin / size].data(), map.function());
  });
  return starts;
}

}  // namespace sunbear
