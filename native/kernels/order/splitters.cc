#include "kernels/order/splitters.h"

#include "kernels/functions/cast.h"
#include "kernels/gather.h"
#include "kernels/order/word.h"

namespace sunbear {
namespace {

/// The splitters that equal a row in the keys seen so far. Those before them are below the row.
struct Ties {
  Position begin;
  Position end;
};

/// The first of `begin .. end` that is not `below`, with no branch to mispredict.
template <class Below>
Position first_not(Position begin, Position end, Below below) {
  if (begin == end) return begin;
  for (Position count = end - begin; count > 1; count -= count / 2)
    begin += below(begin + count / 2) ? count / 2 : 0;
  return begin + below(begin);
}

/// Narrows each row's ties by one more key. `place(array, i)` is a cell as it sorts upwards.
template <class Place>
void narrow(std::span<Ties> ties, const SortKey& splitters, const Array& cells, Place place) {
  std::vector<decltype(place(cells, 0))> places;
  for (int64_t s = 0; s < splitters.cells.length; ++s) places.push_back(place(splitters.cells, s));
  const bool descending = splitters.descending;
  for (int64_t i = 0; i < cells.length; ++i) {
    auto& [begin, end] = ties[i];
    if (begin == end) continue;
    const auto own = place(cells, i);
    begin = descending ? first_not(begin, end, [&](Position s) { return places[s] > own; })
                       : first_not(begin, end, [&](Position s) { return places[s] < own; });
    const bool tied = begin < end && places[begin] == own;
    end = tied ? first_not(begin, end, [&](Position s) { return places[s] == own; }) : begin;
  }
}

Array widest(const Array& cells) {
  return cells.type == Type::Text ? cells : counted(cast(cells, widest_like(cells.type)));
}

}  // namespace

Splitters::Splitters(std::span<const SortKey> sample, int64_t count, const Context& context)
    : keys_(sample.begin(), sample.end()) {
  expect(!sample.empty() && sample[0].cells.length > 0, "a sample");
  for (const SortKey& key : sample)
    expect(key.cells.length == sample[0].cells.length, "keys of one length");
  const Array order = sort_rows(sample, context);
  const Array chosen = positions_of(
      count, [&](int64_t s) { return order.at<Position>((s + 1) * order.length / (count + 1)); });
  for (SortKey& key : keys_) key.cells = widest(take(key.cells, positions_in(chosen)));
}

Array Splitters::classify(std::span<const Array> keys) const {
  const Position count = keys_[0].cells.length;
  std::vector<Ties> ties(keys[0].length, {0, count});
  for (size_t k = 0; k < keys_.size(); ++k) {
    const SortKey& key = keys_[k];
    const Array cells = widest(keys[k]);
    expect(cells.type == key.cells.type && cells.length == keys[0].length, "keys like the sample");
    // Present cells have rank 1, and missing ones the rank on either side.
    const int missing = key.missing_first == key.descending ? 2 : 0;
    if (cells.type == Type::Text) {
      narrow(ties, key, cells, [=](const Array& array, int64_t i) {
        return array.is_valid(i) ? std::pair(1, array.text(i))
                                 : std::pair(missing, std::string_view());
      });
      continue;
    }
    visit_among<int64_t, double, uint64_t>(cells.type, [&]<class T>(T) {
      narrow(ties, key, cells, [=](const Array& array, int64_t i) {
        return array.is_valid(i) ? __uint128_t{1} << 64 | word_of(array.at<T>(i))
                                 : static_cast<__uint128_t>(missing) << 64;
      });
    });
  }
  return positions_of(ties.size(), [&](int64_t i) { return ties[i].begin + ties[i].end; });
}

}  // namespace sunbear
