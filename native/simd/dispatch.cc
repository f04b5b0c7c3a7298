#include "simd/dispatch.h"

namespace sunbear::simd {
namespace {

Level highest() {
#ifdef SUNBEAR_X86
  __builtin_cpu_init();
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                    __builtin_cpu_supports("fma") && __builtin_cpu_supports("pclmul");
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  if (avx2) return avx512 ? Level::Avx512 : Level::Avx2;
#endif
  return Level::Baseline;
}

}  // namespace

std::atomic<Level> level{highest()};

std::span<const std::string_view> supported() {
  static constexpr std::string_view kNames[] = {"baseline", "avx2", "avx512"};
  return {kNames, static_cast<size_t>(highest()) + 1};
}

}  // namespace sunbear::simd
