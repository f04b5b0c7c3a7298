#pragma once

#include "cuda/memory.h"

/// Thrust's heavy algorithms, each compiled once.
namespace sunbear::gpu {

/// The places of the flags that are not 0, in order. Waits for the device.
Vector<int32_t> places_of(const Vector<uint8_t>& flags);

/// Replaces each number by the sum of those before it.
void sum_before(const Vector<int64_t>& numbers);

/// Stable radix sorts, of both vectors in place.
void sort_by(const Vector<uint32_t>& keys, const Vector<int32_t>& values);
void sort_by(const Vector<uint64_t>& keys, const Vector<int32_t>& values);

/// For sorted numbers below their count: where the run of each `n` begins, at `2 * n`, and then
/// where it ends.
Vector<int32_t> run_bounds(const Vector<uint32_t>& sorted);

/// 0, 1, 2...
Vector<int32_t> row_numbers(int64_t count);

}  // namespace sunbear::gpu
