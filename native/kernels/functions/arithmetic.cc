// Python's arithmetic. Floats follow IEEE 754, and integers never wrap.
#include <cmath>

#include "kernels/functions/operands.h"
#include "simd/masks.h"

namespace sunbear {
namespace {

/// An operation has `apply`, which on integers may wrap, and `overflows`, which says if it did.
/// If that cannot be vectorised, `may_overflow` screens for it.
/// One that `divides` integers gives a missing cell for a divisor of zero.
struct Operation {
  static constexpr bool divides = false;
};

template <class T>
using Wrapping = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;

struct Add : Operation {
  static constexpr const char* symbol = " + ";
  template <class T>
  static T apply(T a, T b) {
    return Wrapping<T>(a) + Wrapping<T>(b);
  }
  template <class T>
  static bool overflows(T a, T b) {
    const T sum = apply(a, b);
    return std::is_signed_v<T> ? static_cast<int64_t>((a ^ sum) & (b ^ sum)) < 0 : sum < a;
  }
};

struct Subtract : Operation {
  static constexpr const char* symbol = " - ";
  template <class T>
  static T apply(T a, T b) {
    return Wrapping<T>(a) - Wrapping<T>(b);
  }
  template <class T>
  static bool overflows(T a, T b) {
    return std::is_signed_v<T> ? static_cast<int64_t>((a ^ b) & (a ^ apply(a, b))) < 0 : a < b;
  }
};

struct Multiply : Operation {
  static constexpr const char* symbol = " * ";
  template <class T>
  static T apply(T a, T b) {
    return Wrapping<T>(a) * Wrapping<T>(b);
  }
  template <class T>
  static bool overflows(T a, T b) {
    return __builtin_mul_overflow(a, b, &a);
  }
  /// Factors of 32 bits cannot.
  template <class T>
  static bool may_overflow(T a, T b) {
    constexpr uint64_t kBias = std::is_signed_v<T> ? uint64_t{1} << 31 : 0;
    return ((Wrapping<T>(a) + kBias) | (Wrapping<T>(b) + kBias)) >> 32 != 0;
  }
};

struct Divide : Operation {
  template <class T>
  static T apply(T a, T b) {
    return a / b;
  }
};

/// The remainder has the sign of the divisor.
struct Modulo : Operation {
  static constexpr const char* symbol = " % ";
  static constexpr bool divides = true;
  template <class T>
  static T apply(T a, T b) {
    T rest;
    if constexpr (std::is_integral_v<T>)
      rest = b == 0 || (std::is_signed_v<T> && b == T(-1)) ? 0 : a % b;
    else
      rest = std::fmod(a, b);
    return rest != 0 && (rest < T{0}) != (b < T{0}) ? rest + b : rest;
  }
  template <class T>
  static bool overflows(T, T) {
    return false;
  }
};

struct FloorDivide : Operation {
  static constexpr const char* symbol = " // ";
  static constexpr bool divides = true;
  template <class T>
  static T apply(T a, T b) {
    if constexpr (std::is_floating_point_v<T>) {
      if (b == 0) return a / b;
      // Not floor(a / b), whose rounding can disagree with the remainder: 1 // 0.1 is 9.
      const T rest = std::fmod(a, b);
      return std::round((a - rest) / b) - (rest != 0 && (rest < 0) != (b < 0));
    } else if (b == 0 || overflows(a, b)) {
      return 0;
    } else {
      return a / b - (a % b != 0 && (a < T{0}) != (b < T{0}));
    }
  }
  template <class T>
  static bool overflows(T a, T b) {
    return std::is_signed_v<T> && b == T(-1) && a == std::numeric_limits<T>::min();
  }
};

struct Power : Operation {
  static constexpr const char* symbol = " ** ";

  template <class T>
  static bool raise(T base, T exponent, T& result) {
    bool overflow = exponent < T{0};
    for (result = 1; exponent > 0; exponent >>= 1) {
      if (exponent & 1) overflow |= __builtin_mul_overflow(result, base, &result);
      if (exponent > 1) overflow |= __builtin_mul_overflow(base, base, &base);
    }
    return overflow;
  }
  template <class T>
  static T apply(T a, T b) {
    if constexpr (std::is_integral_v<T>)
      raise(a, b, a);
    else
      a = b == 2 ? a * a : std::pow(a, b);
    return a;
  }
  template <class T>
  static bool overflows(T a, T b) {
    return raise(a, b, a);
  }
};

template <class Op, class T>
[[noreturn]] void refuse(T a, T b) {
  const std::string sum = std::to_string(a) + Op::symbol + std::to_string(b);
  const bool fraction = std::is_same_v<Op, Power> && b < T{0};
  fail(fraction ? Error::Kind::Value : Error::Kind::Overflow,
       sum +
           (fraction ? " is not an integer"
                     : std::string(" does not fit ") + name_of(type_of<T>())) +
           ". Use astype('float64') first.");
}

template <class Op, class T>
Array on_integers(const Array& left, const Array& right, int64_t length) {
  Array result = Array::of<T>(length);
  result.set_validity(both_operands_valid(left, right));
  visit_operands<T>(left, right, [&](auto a, auto b) {
    const bool suspect = simd::vectorized([=, out = result.data<T>()](auto) {
      uint64_t any = 0;
#pragma GCC ivdep
      for (int64_t i = 0; i < length; ++i) {
        if constexpr (requires { Op::may_overflow(a[i], b[i]); })
          any |= Op::may_overflow(a[i], b[i]);
        else
          any |= Op::overflows(a[i], b[i]);
        out[i] = Op::apply(a[i], b[i]);
      }
      return any != 0;
    });
    // Missing cells hold anything, so only a second look tells.
    for (int64_t i = 0; suspect && i < length; ++i) {
      if (Op::overflows(a[i], b[i]) && result.is_valid(i)) refuse<Op>(a[i], b[i]);
    }
    if constexpr (Op::divides) {
      result.set_validity(
          bits::from_test(length, [&](int64_t i) { return b[i] != 0 && result.is_valid(i); }));
    }
  });
  return result;
}

template <class Op>
Array arithmetic(Arguments in, const Spec&) {
  const int64_t length = broadcast_length(in);
  if constexpr (!std::is_same_v<Op, Divide>) {
    if (!is_float(in[0].type)) {
      return visit_among<int64_t, uint64_t>(
          in[0].type, [&]<class T>(T) { return on_integers<Op, T>(in[0], in[1], length); });
    }
  }
  return visit_among<double, float>(in[0].type, [&]<class T>(T) {
    Array result = Array::of<T>(length);
    visit_operands<T>(in[0], in[1], [&](auto a, auto b) {
      simd::generate(result.data<T>(), length, [=](int64_t i) { return Op::apply(a[i], b[i]); });
    });
    return result;
  });
}

}  // namespace

std::span<const Function> arithmetic_functions() {
  using enum Function::Takes;
  static constexpr Function kFunctions[] = {
      {"add", 2, Constants, arithmetic<Add>},
      {"sub", 2, Constants, arithmetic<Subtract>},
      {"mul", 2, Constants, arithmetic<Multiply>},
      {"div", 2, Constants, arithmetic<Divide>},
      {"floordiv", 2, Constants, arithmetic<FloorDivide>},
      {"mod", 2, Constants, arithmetic<Modulo>},
      {"pow", 2, Constants, arithmetic<Power>},
  };
  return kFunctions;
}

}  // namespace sunbear
