#pragma once

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include "cuda/memory.h"

/// How kernels start, and how their threads share memory. A kernel is a lambda that captures spans
/// and numbers by value. Write none in a member function, where it would capture the host's `this`.
namespace sunbear::gpu {

/// Thrust's temporaries come from the pool too.
struct Temporaries {
  using value_type = char;

  char* allocate(std::ptrdiff_t bytes) { return static_cast<char*>(allocate_bytes(bytes + 1)); }
  void deallocate(char* memory, size_t bytes) { free_bytes(memory, bytes + 1); }
};

/// Queues an algorithm on the call's stream, and does not wait for it.
inline auto policy() {
  static Temporaries temporaries;
  [[maybe_unused]] void* stream = backend::native_handle(Call::stream());
#ifdef __CUDACC__
  return thrust::cuda::par_nosync(temporaries).on(static_cast<cudaStream_t>(stream));
#else
  return thrust::cpp::par(temporaries);
#endif
}

template <class Kernel>
struct Launch {
  Kernel kernel;
  int64_t count;

  ON_DEVICE void operator()(int64_t i) const {
#ifdef __CUDACC__
    kernel(i);
#else
    // A GPU's threads come in no order. Here the even ones go up, and then the odd ones down.
    static_assert(std::is_trivially_copyable_v<Kernel>, "a kernel must own nothing of the host's");
    in_kernel = true;
    kernel(2 * i < count ? 2 * i : 2 * (count - i) - 1);
    in_kernel = false;
#endif
  }
};

/// Queues `kernel(0)` ... `kernel(count - 1)`.
template <class Kernel>
void launch(int64_t count, Kernel kernel) {
  if (count <= 0) return;
  thrust::for_each_n(policy(), thrust::counting_iterator<int64_t>(0), count,
                     Launch<Kernel>{kernel, count});
}

// Integer additions and minima give the same result in any order, so timing never shows.

#ifdef __CUDACC__

ON_DEVICE inline void atomic_add(uint64_t& total, uint64_t value) {
  atomicAdd(reinterpret_cast<unsigned long long*>(&total), static_cast<unsigned long long>(value));
}

/// It looks first, since most values change nothing. The look may come from this multiprocessor's
/// own cache, where no other waits for it: a stale value is too high, and costs only an atomic.
template <class T>
ON_DEVICE void atomic_min(T& least, T value) {
  using Native = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
  static_assert(std::is_unsigned_v<T>);
  if (value < least) atomicMin(reinterpret_cast<Native*>(&least), Native{value});
}

/// Writes `value` if `cell` holds `expected`. Otherwise it gives something else that the cell has
/// held.
ON_DEVICE inline uint32_t compare_and_swap(uint32_t& cell, uint32_t expected, uint32_t value) {
  const uint32_t seen = cell;
  return seen == expected ? atomicCAS(&cell, expected, value) : seen;
}

#else

inline void atomic_add(uint64_t& total, uint64_t value) { total += value; }

template <class T>
void atomic_min(T& least, T value) {
  if (value < least) least = value;
}

inline uint32_t compare_and_swap(uint32_t& cell, uint32_t expected, uint32_t value) {
  const uint32_t seen = cell;
  if (seen == expected) cell = value;
  return seen;
}

#endif

}  // namespace sunbear::gpu
