#pragma once

#include <cstring>

#include "core/array.h"

/// Loops that read from all over an array, and prefetch what they will read.
namespace sunbear::far_reads {

constexpr size_t kLookAhead = 48;
/// A source smaller than this is in the cache, and prefetching it only costs instructions.
constexpr int64_t kCachedBytes = 512 << 10;

/// Calls `visit(i)` for each of `count` items, having prefetched `address(i)` a while before.
template <class Address, class Visit>
void prefetching(size_t count, bool worthwhile, Address address, Visit visit) {
  size_t i = 0;
  for (; worthwhile && i + kLookAhead < count; ++i) {
    __builtin_prefetch(address(i + kLookAhead));
    visit(i);
  }
#pragma GCC unroll 4
  for (; i < count; ++i) visit(i);
}

/// Where a cell of plain text is: its offset, with the next one after it, into `bytes`.
struct TextPlace {
  const int64_t* offset;
  const char* bytes;
};

/// The `count` cells at `place(i)`, all present. Lengths first and bytes second, so that each pass
/// waits on one cache miss a cell.
template <class Place>
Array copy_text(size_t count, bool far, Place place) {
  Array taken{.type = Type::Text,
              .length = static_cast<int64_t>(count),
              .values = Buffer::of<int64_t>(count + 1)};
  const Buffer scratch = Buffer::of<const char*>(count);
  const char** starts = scratch.as<const char*>();
  int64_t* ends = taken.data<int64_t>();
  int64_t size = ends[0] = 0;
  prefetching(
      count, far, [=](size_t i) { return place(i).offset; },
      [=, &size](size_t i) {
        const auto [offset, bytes] = place(i);
        starts[i] = bytes + offset[0];
        ends[i + 1] = size += offset[1] - offset[0];
      });

  taken.bytes = Buffer::allocate(size);
  prefetching(
      count, far, [=](size_t i) { return starts[i]; },
      [=, out = taken.bytes.as<char>()](size_t i) {
        // A fixed size is one instruction; what it copies too much lands on the next cell or
        // padding.
        const int64_t length = ends[i + 1] - ends[i];
        if (length <= 16)
          std::memcpy(out + ends[i], starts[i], 16);
        else if (length <= 64)
          std::memcpy(out + ends[i], starts[i], 64);
        else
          std::memcpy(out + ends[i], starts[i], length);
      });
  return taken;
}

}  // namespace sunbear::far_reads
