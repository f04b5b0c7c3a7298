#pragma once

#include <span>

#include "core/array.h"
#include "core/context.h"

/// Finding the cells at a rank without sorting. `T` is int32_t, int64_t, uint64_t or double.
namespace sunbear {

/// The cell at some rank, and the next in order; or the same again, if it is the last.
template <class T>
struct Neighbours {
  T low;
  T high;
};

/// Among `count` cells, none missing, which it rearranges. `rank` is below `count`.
template <class T>
Neighbours<T> select_in_place(T* cells, int64_t count, int64_t rank);

/// Among the `count` cells of `parts` that are present, in parallel. Only floats may be missing.
/// It reads the cells about once, and copies a few per cent of them.
template <class T>
Neighbours<T> select(std::span<const Array> parts, int64_t count, int64_t rank,
                     const Context& context);

}  // namespace sunbear
