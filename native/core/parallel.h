#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>

#include "core/context.h"

namespace sunbear {

/// Runs `task(0)` ... `task(count - 1)` on the calling thread and the process's pool.
///
/// Tasks start in order and each runs to its end, so one may wait for an earlier one. After a
/// failure or a cancellation no more start, and the error of the earliest task is thrown.
/// A task may call it too. A caller with no task left helps with those inner loops.
void parallel_for(const Context& context, int64_t count, const std::function<void(int64_t)>& task);

constexpr int64_t divide_up(int64_t count, int64_t size) { return (count + size - 1) / size; }

/// Runs `task(begin, end)` over consecutive ranges of `size` that cover `0 .. count`.
template <class Task>
void parallel_ranges(const Context& context, int64_t count, int64_t size, Task task) {
  parallel_for(context, divide_up(count, size),
               [&](int64_t i) { task(i * size, std::min(count, (i + 1) * size)); });
}

}  // namespace sunbear
