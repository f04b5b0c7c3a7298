#pragma once

#include <cstring>
#include <type_traits>

#include "simd/dispatch.h"

/// One register of cells, for kernels whose lanes are independent and so round alike at any width.
/// Pass them by reference: how they go by value differs between instruction sets.
namespace sunbear::simd {

template <class Tag>
constexpr int kRegisterBytes = std::is_same_v<Tag, Avx512> ? 64
                               : std::is_same_v<Tag, Avx2> ? 32
                                                           : 16;

template <class T, class Tag>
struct Register {
  typedef T Vector __attribute__((vector_size(kRegisterBytes<Tag>)));
  static constexpr int kLanes = kRegisterBytes<Tag> / sizeof(T);
};

}  // namespace sunbear::simd
