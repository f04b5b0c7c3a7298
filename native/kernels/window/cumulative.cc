// Running sums, products and extremes. They skip missing cells, which stay missing.
#include <cmath>
#include <functional>
#include <string>

#include "core/text_builder.h"
#include "kernels/aggregates/compensated.h"
#include "kernels/window/scan.h"
#include "kernels/window/statistics.h"

namespace sunbear {
namespace {

[[noreturn]] void overflow(const char* what, Type type) {
  fail(Error::Kind::Overflow, std::string("the cumulative ") + what + " does not fit " +
                                  name_of(type) + ". Use astype('float64') first.");
}

// A piece is folded without what came before it, so its state must hold what a result cannot.
// A state may have a faster way to `run` over cells with no bitmap, which says how many it did.

template <class T>
struct RunningSum {
  __int128 total = 0;

  void add(T value) { total += value; }
  void merge(const RunningSum& later) { total += later.total; }
  T value() const {
    if (static_cast<T>(total) != total) overflow("sum", type_of<T>());
    return total;
  }

  int64_t run(const T* in, T* out, int64_t count) {
    T sum = value();
    bool overflowed = false;
    for (int64_t i = 0; i < count; ++i) {
      overflowed |= __builtin_add_overflow(sum, in[i], &sum);
      out[i] = sum;
    }
    if (overflowed) overflow("sum", type_of<T>());
    total = sum;
    return count;
  }
};

template <>
struct RunningSum<double> : Compensated {
  void merge(const RunningSum& later) { add(later); }

  /// Cuts the cells into as many strips at every SIMD level, and runs those side by side.
  int64_t run(const double* in, double* out, int64_t count) {
    constexpr int kStrips = simd::kMostLanes;
    constexpr int kLine = 8;
    if (count < 2 * kStrips * kLine) return 0;
    // An odd number of cache lines, so that the strips do not evict one another.
    const int64_t length = ((count / (kStrips * kLine) - 1) | 1) * kLine;
    double sums[kStrips];
    double errors[kStrips];
    for (int s = 0; s < kStrips; ++s) {
      sums[s] = sum;
      errors[s] = error;
      add(sum_in_lanes(length, [strip = in + s * length](int64_t i) { return strip[i]; }));
    }
    simd::vectorized([=]<class Tag>(Tag) {
      using V = typename simd::Register<double, Tag>::Vector;
      for (int s = 0; s < kStrips; s += simd::kDoubles<V>) {
        statistics::Sum<V> state{.sum = simd::load_strided<V>(sums + s, 1),
                                 .error = simd::load_strided<V>(errors + s, 1)};
        for (int64_t i = s * length; i < (s + 1) * length; ++i) {
          const V x = simd::load_strided<V>(in + i, length);
          state.add(x, x == x);
          simd::store_strided(out + i, length, simd::missing_unless(x == x, state.result(0)));
        }
      }
    });
    return kStrips * length;
  }
};

template <class T>
struct RunningProduct {
  uint64_t magnitude = 1;
  uint8_t negative = false;  // not a bool: a saved state may hold any byte
  uint8_t huge = false;

  void add(T value) {
    const bool below = std::cmp_less(value, 0);
    merge({below ? -static_cast<uint64_t>(value) : value, below});
  }
  void merge(const RunningProduct& later) {
    if (is_zero() || later.is_zero()) {
      *this = {0};
      return;
    }
    huge |= later.huge | __builtin_mul_overflow(magnitude, later.magnitude, &magnitude);
    negative ^= later.negative;
  }
  bool is_zero() const { return magnitude == 0 && !huge; }
  T value() const {
    const __int128 product = negative ? -static_cast<__int128>(magnitude) : magnitude;
    if (huge || static_cast<T>(product) != product) overflow("product", type_of<T>());
    return product;
  }
};

/// `scaled * 2^exponent`, where the exponent is 0 until a product leaves the normal doubles.
template <>
struct RunningProduct<double> {
  double scaled = 1;
  int64_t exponent = 0;

  void add(double value) { merge({value}); }
  void merge(const RunningProduct& later) {
    exponent += later.exponent;
    const double product = scaled * later.scaled;
    if (std::isnormal(product) || !std::isfinite(scaled) || !std::isfinite(later.scaled)) {
      scaled = product;
      return;
    }
    int powers[2];
    scaled = std::frexp(scaled, &powers[0]) * std::frexp(later.scaled, &powers[1]);
    exponent = scaled == 0 ? 0 : exponent + powers[0] + powers[1];
  }
  double value() const {
    return exponent == 0 ? scaled : std::ldexp(scaled, std::clamp<int64_t>(exponent, -4096, 4096));
  }
};

template <class T, class Better>
struct RunningExtreme {
  T best{};
  uint8_t found = false;  // not a bool: a saved state may hold any byte

  void add(T value) {
    best = !found || Better{}(value, best) ? value : best;
    found = true;
  }
  void merge(const RunningExtreme& later) {
    if (later.found) add(later.best);
  }
  T value() const { return best; }
};

/// Numbers start from the worst there is, so that a step has no branch.
template <class T, class Better>
  requires std::is_arithmetic_v<T>
struct RunningExtreme<T, Better> {
  using Limits = std::numeric_limits<T>;
  static constexpr T kHighest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  static constexpr T kLowest = Limits::has_infinity ? -Limits::infinity() : Limits::min();

  T best = Better{}(0, 1) ? kHighest : kLowest;

  void add(T value) { best = Better{}(value, best) ? value : best; }
  void merge(const RunningExtreme& later) { add(later.best); }
  T value() const { return best; }
};

template <class T>
using RunningMin = RunningExtreme<T, std::less<>>;
template <class T>
using RunningMax = RunningExtreme<T, std::greater<>>;

template <class State, class T>
State fold(const Array& cells) {
  State state;
  if constexpr (std::is_same_v<State, RunningSum<double>>) {
    state.add(sum_in_lanes(cells.length, [in = cells.data<double>()](int64_t i) { return in[i]; }));
  } else {
    for_each_present<T>(cells, [&](int64_t, T value) { state.add(value); });
  }
  return state;
}

template <class T, class ForEachPart>
Array emit_numbers(const Array& cells, ForEachPart for_each_part) {
  Array result = Array::of<T>(cells.length);
  for_each_part([in = cells.data<T>(), valid = cells.valid_bits(), out = result.data<T>()](
                    auto state, Segment part) {
    if constexpr (requires { state.run(in, out, 0); }) {
      if (std::is_same_v<T, double> || !valid)
        part.begin += state.run(in + part.begin, out + part.begin, part.end - part.begin);
    }
    for (int64_t i = part.begin; i < part.end; ++i) {
      const bool present =
          std::is_same_v<T, double> ? !std::isnan(in[i]) : !valid || bits::get(valid, i);
      if (present) state.add(in[i]);
      out[i] = present ? state.value() : in[i];
    }
  });
  if (!is_float(cells.type)) result.set_validity(cells.validity);
  return result;
}

template <class ForEachPart>
Array emit_text(const Array& cells, ForEachPart for_each_part) {
  TextBuilder text(cells.length);
  for_each_part([&](auto state, Segment part) {
    for (int64_t i = part.begin; i < part.end; ++i) {
      if (cells.is_valid(i)) state.add(cells.text(i));
      text.append(state.found ? state.value() : "");
    }
  });
  Array result = std::move(text).finish();
  result.set_validity(cells.validity);
  return result;
}

template <template <class> class State, class... More>
Column cumulative(const WindowCall& call) {
  return visit_among<double, int64_t, uint64_t, More...>(call.arguments[0].type(), [&]<class T>(T) {
    return scan<State<T>>(
        call, [](const auto& cells) { return fold<State<T>, T>(cells[0]); },
        [](const auto& cells, auto for_each_part) {
          if constexpr (std::is_arithmetic_v<T>)
            return emit_numbers<T>(cells[0], for_each_part);
          else
            return emit_text(cells[0], for_each_part);
        });
  });
}

constexpr struct {
  std::string_view name;
  Column (*run)(const WindowCall&);
} kCumulatives[] = {
    {"max", cumulative<RunningMax, std::string_view>},
    {"min", cumulative<RunningMin, std::string_view>},
    {"prod", cumulative<RunningProduct>},
    {"sum", cumulative<RunningSum>},
};

}  // namespace

Column window_cumulative(const WindowCall& call) {
  return call.options["aggregate"].choose(kCumulatives).run(call);
}

}  // namespace sunbear
