// Floyd and Rivest's selection: a sample brackets the rank, one pass counts the cells on either
// side and keeps those strictly inside, and the search goes on among these. Cells that equal an end
// of the bracket are only counted, so ties cost nothing.
#include "kernels/order/select.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/parallel.h"
#include "kernels/filter.h"
#include "kernels/order/word.h"
#include "simd/masks.h"

namespace sunbear {
namespace {

constexpr int64_t kMostSamples = 16384;

/// Moves the cells that pass `test` to the front and counts them, with no branch to mispredict.
template <class T, class Test>
int64_t partition(T* cells, int64_t count, Test test) {
  int64_t passed = 0;
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; ++i) {
    const T cell = cells[i];
    cells[i] = cells[passed];
    cells[passed] = cell;
    passed += test(cell);
  }
  return passed;
}

template <class T>
T median_of(T a, T b, T c) {
  return std::max(std::min(a, b), std::min(std::max(a, b), c));
}

/// How many cells are below `low`, at most `low`, and at most `high`.
struct Tally {
  int64_t below = 0;
  int64_t to_low = 0;
  int64_t to_high = 0;
};

template <class T>
Tally tally(const Array& part, T low, T high) {
  return simd::vectorized([=, cells = part.data<T>(), length = part.length](auto) {
    int64_t below = 0, to_low = 0, to_high = 0;
    for (int64_t i = 0; i < length; ++i) {
      below += cells[i] < low;
      to_low += cells[i] <= low;
      to_high += cells[i] <= high;
    }
    return Tally{below, to_low, to_high};
  });
}

template <class T, class Test>
Array cells_where(const Array& part, Test test) {
  const Buffer mask = simd::bitmap_of(
      part.length, [=, cells = part.data<T>()](int64_t i) { return test(cells[i]); });
  return Selection(Array::of_bits(mask, part.length)).apply(part);
}

int64_t length_of(std::span<const Array> parts) {
  int64_t length = 0;
  for (const Array& part : parts) length += part.length;
  return length;
}

/// The present cells among `size` evenly spread ones; or among all, if that is their number.
template <class T>
std::vector<T> sample_of(std::span<const Array> parts, int64_t length, int64_t size) {
  std::vector<T> sample;
  sample.reserve(size);
  int64_t first = 0;
  for (int64_t i = 0, part = 0; i < size; ++i) {
    const int64_t place = sample_place(i, size, length);
    while (place >= first + parts[part].length) first += parts[part++].length;
    const T cell = parts[part].data<T>()[place - first];
    if (cell == cell) sample.push_back(cell);
  }
  return sample;
}

template <class T>
class Selector {
 public:
  explicit Selector(const Context& context) : context_(context) {}

  Neighbours<T> among(std::span<const Array> parts, int64_t count, int64_t rank) const {
    const int64_t length = length_of(parts);
    const int64_t size = std::clamp<int64_t>(length / 32, 1, kMostSamples);
    if (length <= context_.chunk_rows) return in_copy(sample_of<T>(parts, length, length), rank);

    std::vector<T> sample = sample_of<T>(parts, length, size);
    if (sample.empty()) return in_copy(sample_of<T>(parts, length, length), rank);
    // The rank's place in the sample has a standard deviation of at most half the root of its size.
    const int64_t last = std::ssize(sample) - 1;
    const auto middle = static_cast<int64_t>(static_cast<double>(rank) / count * last);
    const auto margin = static_cast<int64_t>(1.75 * std::sqrt(last)) + 1;
    const auto sampled = [&](int64_t place) {
      return select_in_place(sample.data(), last + 1, std::clamp<int64_t>(place, 0, last)).low;
    };
    return bracketed(parts, count, rank, sampled(middle - margin), sampled(middle + margin));
  }

 private:
  /// JavaScript can overwrite cells that it shares, so there may be fewer than were counted.
  static Neighbours<T> in_copy(std::vector<T> cells, int64_t rank) {
    const int64_t count = cells.size();
    if (count == 0) return {};
    return select_in_place(cells.data(), count, std::clamp<int64_t>(rank, 0, count - 1));
  }

  Neighbours<T> bracketed(std::span<const Array> parts, int64_t count, int64_t rank, T low,
                          T high) const {
    std::vector<Tally> tallies(parts.size());
    std::vector<Array> inside(low < high ? parts.size() : 0);
    parallel_for(context_, parts.size(), [&](int64_t p) {
      tallies[p] = tally(parts[p], low, high);
      if (low < high)
        inside[p] = cells_where<T>(parts[p], [=](T cell) { return (low < cell) & (cell < high); });
    });
    Tally total;
    for (const Tally& part : tallies) {
      total = {total.below + part.below, total.to_low + part.to_low, total.to_high + part.to_high};
    }
    const int64_t kept = length_of(inside);
    const int64_t next = std::min(rank + 1, count - 1);
    if (rank >= total.to_low && next < total.to_low + kept)
      return among(inside, kept, rank - total.to_low);

    const auto at = [&](int64_t place) {
      if (place < total.below) return outside(parts, place, [=](T cell) { return cell < low; });
      if (place < total.to_low) return low;
      if (place < total.to_low + kept) return among(inside, kept, place - total.to_low).low;
      if (place < total.to_high) return high;
      return outside(parts, place - total.to_high, [=](T cell) { return cell > high; });
    };
    return {at(rank), at(next)};
  }

  /// For a rank that the bracket missed: another pass, for the cells on its side.
  template <class Test>
  T outside(std::span<const Array> parts, int64_t rank, Test test) const {
    std::vector<Array> side(parts.size());
    parallel_for(context_, parts.size(),
                 [&](int64_t p) { side[p] = cells_where<T>(parts[p], test); });
    return among(side, length_of(side), rank).low;
  }

  const Context& context_;
};

}  // namespace

template <class T>
Neighbours<T> select_in_place(T* cells, int64_t count, int64_t rank) {
  // The least of the cells that have been set aside as too high, which is always a pivot.
  std::optional<T> above;
  for (int rounds = 4 * std::bit_width(static_cast<uint64_t>(count)); count > 1; --rounds) {
    if (rounds == 0) {
      std::partial_sort(cells, cells + std::min(rank + 2, count), cells + count);
      break;
    }
    const T pivot = median_of(cells[count / 4], cells[count / 2], cells[3 * count / 4]);
    int64_t low = partition(cells, count, [=](T cell) { return cell < pivot; });
    if (rank < low) {
      count = low;
      above = pivot;
      continue;
    }
    if (low == 0) {
      low = partition(cells, count, [=](T cell) { return !(pivot < cell); });
      if (rank + 1 < low) return {pivot, pivot};
      if (rank < low)
        return {pivot, low < count ? *std::min_element(cells + low, cells + count)
                                   : above.value_or(pivot)};
    }
    cells += low;
    count -= low;
    rank -= low;
  }
  return {cells[rank], rank + 1 < count ? cells[rank + 1] : above.value_or(cells[rank])};
}

template <class T>
Neighbours<T> select(std::span<const Array> parts, int64_t count, int64_t rank,
                     const Context& context) {
  return Selector<T>(context).among(parts, count, rank);
}

#define SUNBEAR_SELECT(T)                                       \
  template Neighbours<T> select_in_place(T*, int64_t, int64_t); \
  template Neighbours<T> select(std::span<const Array>, int64_t, int64_t, const Context&)

SUNBEAR_SELECT(int32_t);
SUNBEAR_SELECT(int64_t);
SUNBEAR_SELECT(uint64_t);
SUNBEAR_SELECT(double);

}  // namespace sunbear
