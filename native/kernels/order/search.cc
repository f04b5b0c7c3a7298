#include "kernels/order/search.h"

#include <algorithm>
#include <ranges>

#include "core/parallel.h"

namespace sunbear {
namespace {

/// The first of `0 .. count` that fails `test`, which fails for all after it too.
template <class Test>
int64_t first_failing(int64_t count, Test test) {
  const auto places = std::views::iota(int64_t{0}, count);
  return std::ranges::partition_point(places, test) - places.begin();
}

template <class T>
int64_t place_of(const Column& sorted, std::optional<T> needle, bool inclusive) {
  const auto is_before = [&](const Array& chunk, int64_t i) {
    if (!chunk.is_valid(i)) return inclusive && !needle;
    return !needle || (inclusive ? chunk.at<T>(i) <= *needle : chunk.at<T>(i) < *needle);
  };
  const std::span<const Array> chunks = sorted.chunks();
  const size_t c = first_failing(
      chunks.size(), [&](int64_t at) { return is_before(chunks[at], chunks[at].length - 1); });
  if (c == chunks.size()) return sorted.rows();
  return sorted.starts()[c] +
         first_failing(chunks[c].length, [&](int64_t i) { return is_before(chunks[c], i); });
}

}  // namespace

Array search_sorted(const Column& sorted, const Array& needles, bool inclusive,
                    const Context& context) {
  const Array wanted = counted(needles);
  const Array places = Array::of<int64_t>(wanted.length);
  const auto search = [&]<class T>(T) {
    parallel_ranges(context, wanted.length, context.chunk_rows, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        const auto needle = wanted.is_valid(i) ? std::optional(wanted.at<T>(i)) : std::nullopt;
        places.data<int64_t>()[i] = place_of(sorted, needle, inclusive);
      }
    });
  };
  if (wanted.type == Type::Text)
    search(std::string_view{});
  else if (wanted.type == Type::Bool)
    search(bool{});
  else
    visit_number(wanted.type, search);
  return places;
}

}  // namespace sunbear
