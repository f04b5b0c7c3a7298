#include "kernels/partition.h"

#include <utility>
#include <vector>

#include "core/parallel.h"

namespace sunbear {
namespace {

/// More cursors than this, and scattering to them misses the cache.
constexpr int kFanOutBits = 12;

Partitions in_one_pass(std::span<const Position> ids, int shift, int64_t count,
                       const Context& context) {
  const int64_t rows = ids.size();
  const int64_t size = std::max({context.chunk_rows, 16 * count, divide_up(rows, 256)});
  const int64_t ranges = divide_up(rows, size);
  std::vector<Position> cursors(ranges * count);
  parallel_ranges(context, rows, size, [&](int64_t begin, int64_t end) {
    Position* counts = &cursors[begin / size * count];
    for (int64_t row = begin; row < end; ++row) ++counts[ids[row] >> shift];
  });

  Partitions result{Array::of<Position>(rows), Array::of<Position>(count + 1)};
  Position next = 0;
  for (int64_t p = 0; p < count; ++p) {
    result.starts.data<Position>()[p] = next;
    for (int64_t r = 0; r < ranges; ++r) next += std::exchange(cursors[r * count + p], next);
  }
  result.starts.data<Position>()[count] = next;

  parallel_ranges(context, rows, size,
                  [&, out = result.rows.data<Position>()](int64_t begin, int64_t end) {
                    Position* cursor = &cursors[begin / size * count];
                    for (int64_t row = begin; row < end; ++row)
                      out[cursor[ids[row] >> shift]++] = row;
                  });
  return result;
}

}  // namespace

Partitions partition_rows(std::span<const Position> ids, int shift, int64_t count,
                          const Context& context) {
  if (count <= 1 << kFanOutBits) return in_one_pass(ids, shift, count, context);

  // Coarse partitions by the high bits, and then each of those by the low bits.
  const int low_bits = std::bit_width(static_cast<uint64_t>(count - 1)) / 2;
  const int64_t fine = int64_t{1} << low_bits;
  const Partitions coarse = in_one_pass(ids, shift + low_bits, divide_up(count, fine), context);
  const Partitions result{coarse.rows, Array::of<Position>(count + 1)};
  parallel_ranges(context, count, fine, [&](int64_t begin, int64_t end) {
    const Position* range = coarse.starts.data<Position>() + begin / fine;
    Position* rows = result.rows.data<Position>() + range[0];
    const std::vector<Position> unsorted(rows, rows + (range[1] - range[0]));
    std::vector<Position> low(unsorted.size());
    for (size_t i = 0; i < low.size(); ++i) low[i] = (ids[unsorted[i]] >> shift) - begin;
    const Partitions inner = in_one_pass(low, 0, end - begin, context.serial());
    for (size_t i = 0; i < low.size(); ++i) rows[i] = unsorted[inner.rows.data<Position>()[i]];
    for (int64_t p = begin; p < end; ++p) {
      result.starts.data<Position>()[p] = range[0] + inner.starts.data<Position>()[p - begin];
    }
  });
  result.starts.data<Position>()[count] = ids.size();
  return result;
}

}  // namespace sunbear
