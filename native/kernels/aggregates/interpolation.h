#pragma once

#include <cmath>
#include <cstdint>
#include <numeric>
#include <string_view>
#include <type_traits>

/// Where a quantile falls among sorted cells.
namespace sunbear {

enum class Interpolation { Linear, Lower, Higher, Midpoint, Nearest };

struct NamedInterpolation {
  std::string_view name;
  Interpolation value;
};

constexpr NamedInterpolation kInterpolations[] = {
    {"linear", Interpolation::Linear},   {"lower", Interpolation::Lower},
    {"higher", Interpolation::Higher},   {"midpoint", Interpolation::Midpoint},
    {"nearest", Interpolation::Nearest},
};

/// A rank from 0, and how far it is from that cell to the next.
struct Target {
  int64_t rank;
  double fraction;

  Target(int64_t count, double q, Interpolation interpolation) {
    const double place = q * (count - 1);
    rank = static_cast<int64_t>(place);
    fraction = place - rank;
    if (fraction == 0 || interpolation == Interpolation::Linear) return;
    if (interpolation == Interpolation::Higher) ++rank;
    if (interpolation == Interpolation::Nearest) rank = static_cast<int64_t>(std::nearbyint(place));
    fraction = interpolation == Interpolation::Midpoint ? 0.5 : 0;
  }
};

/// NumPy's interpolation, which is exact at both ends; except that an infinite end prevails.
inline double between(double low, double high, double fraction) {
  // Which of the two zeros is selected depends on how the cells lie.
  if (fraction == 0 || low == high) return low + 0.0;
  if (fraction == 0.5) return std::midpoint(low, high);
  const double gap = high - low;
  if (std::isinf(gap)) return low * (1 - fraction) + high * fraction;
  return fraction < 0.5 ? low + gap * fraction : high - gap * (1 - fraction);
}

/// To the nearest integer; from half way, toward zero.
template <class T>
  requires std::is_integral_v<T>
T between(T low, T high, double fraction) {
  constexpr int kPoint = 62;
  const auto steps = static_cast<int64_t>(std::ldexp(fraction, kPoint));
  const __int128 exact = (__int128{low} << kPoint) + (__int128{high} - low) * steps;
  return static_cast<T>((exact + (int64_t{1} << (kPoint - 1)) - (exact > 0)) >> kPoint);
}

}  // namespace sunbear
