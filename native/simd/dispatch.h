#pragma once

#include <atomic>
#include <span>
#include <string_view>

/// A kernel is written once, as a generic lambda of plain loops or vector extensions, and
/// `vectorized` compiles it for each instruction set. Its argument is a tag, which picks among
/// overloads that use intrinsics (see masks.h).
///
/// Capture by value: a loop over variables that the compiler must reload is not vectorised.
namespace sunbear::simd {

enum class Level { Baseline, Avx2, Avx512 };

struct Baseline {};
struct Avx2 : Baseline {};
struct Avx512 : Avx2 {};

/// The names of the levels that this processor has, lowest first.
std::span<const std::string_view> supported();

/// The level in use, process-wide. It starts as the highest supported.
extern std::atomic<Level> level;

#if defined(__x86_64__)
#define SUNBEAR_X86 1
#define SUNBEAR_AVX2 gnu::target("avx2,bmi,bmi2,fma,lzcnt,popcnt,pclmul")
#define SUNBEAR_AVX512 \
  gnu::target("avx2,bmi,bmi2,fma,lzcnt,popcnt,pclmul,avx512f,avx512bw,avx512dq,avx512vl")

template <class Kernel>
[[SUNBEAR_AVX2, gnu::flatten, gnu::noinline]] auto as_avx2(Kernel kernel) {
  return kernel(Avx2{});
}

template <class Kernel>
[[SUNBEAR_AVX512, gnu::flatten, gnu::noinline]] auto as_avx512(Kernel kernel) {
  return kernel(Avx512{});
}
#endif

template <class Kernel>
[[gnu::flatten, gnu::noinline]] auto as_baseline(Kernel kernel) {
  return kernel(Baseline{});
}

/// Runs `kernel`, with everything that it calls inlined, at the level in use. Keep it to the loop:
/// allocate and throw outside.
template <class Kernel>
auto vectorized(Kernel kernel) {
#ifdef SUNBEAR_X86
  const Level chosen = level.load(std::memory_order_relaxed);
  if (chosen == Level::Avx512) return as_avx512(kernel);
  if (chosen == Level::Avx2) return as_avx2(kernel);
#endif
  return as_baseline(kernel);
}

}  // namespace sunbear::simd
