#pragma once

#include <cstddef>

/// Huge pages from the system, and a bounded pool of freed ones. Touching a fresh small page costs
/// several times what a streaming kernel does with it, so large buffers never come from malloc.
namespace sunbear::pages {

constexpr size_t kSize = size_t{2} << 20;

/// `bytes` is a multiple of `kSize`, and the result is aligned to it. Throws a Memory error.
void* acquire(size_t bytes);
void release(void* start, size_t bytes);

/// Gives back the part of the pool that has lately gone unused. Call it between stages.
void decay();

/// The most that was acquired at once since the last call.
size_t take_peak();

/// Gives the pool back to the system.
void trim();

/// The most that may be acquired at once: what the machine or the container has.
void set_capacity(size_t bytes);

/// Throws a Memory error that names `what` and its size, unless `bytes` more could be acquired.
void check_room(double bytes, const char* what);

}  // namespace sunbear::pages
