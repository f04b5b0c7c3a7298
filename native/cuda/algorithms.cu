#include <thrust/copy.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include "cuda/algorithms.h"
#include "cuda/launch.h"

namespace sunbear::gpu {
namespace {

struct IsSet {
  ANYWHERE bool operator()(uint8_t flag) const { return flag != 0; }
};

template <class Key>
void sort_pairs(const Vector<Key>& keys, const Vector<int32_t>& values) {
  expect(keys.size() == values.size(), "a key for each value");
  if (keys.size() < 2) return;
  thrust::stable_sort_by_key(policy(), keys.address(), keys.address() + keys.size(),
                             values.address());
}

}  // namespace

Vector<int32_t> places_of(const Vector<uint8_t>& flags) {
  if (flags.size() > kMostCells) throw Full{};
  const Vector<int32_t> places(flags.size());
  if (flags.size() == 0) return places;
  const thrust::counting_iterator<int32_t> first(0);
  const int32_t* end = thrust::copy_if(policy(), first, first + flags.size(), flags.address(),
                                       places.address(), IsSet{});
  return places.slice(0, end - places.address());
}

void sum_before(const Vector<int64_t>& numbers) {
  int64_t* first = numbers.address();
  if (numbers.size() > 0) thrust::exclusive_scan(policy(), first, first + numbers.size(), first);
}

void sort_by(const Vector<uint32_t>& keys, const Vector<int32_t>& values) {
  sort_pairs(keys, values);
}

void sort_by(const Vector<uint64_t>& keys, const Vector<int32_t>& values) {
  sort_pairs(keys, values);
}

Vector<int32_t> run_bounds(const Vector<uint32_t>& sorted) {
  const int64_t count = sorted.size();
  const auto bounds = Vector<int32_t>::filled(2 * count, 0);
  const auto in = sorted.span();
  const auto out = bounds.span();
  launch(count, [=] ON_DEVICE(int64_t i) {
    const int64_t at = 2 * int64_t{in[i]};
    if (i == 0 || in[i - 1] != in[i]) out[at] = static_cast<int32_t>(i);
    if (i + 1 == count || in[i + 1] != in[i]) out[at + 1] = static_cast<int32_t>(i + 1);
  });
  return bounds;
}

Vector<int32_t> row_numbers(int64_t count) {
  const Vector<int32_t> numbers(count);
  const auto out = numbers.span();
  launch(count, [=] ON_DEVICE(int64_t i) { out[i] = static_cast<int32_t>(i); });
  return numbers;
}

}  // namespace sunbear::gpu
