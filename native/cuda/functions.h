#pragma once

#include "cuda/column.h"

/// The cell-wise functions. Each does what its namesake in native/kernels/functions does.
namespace sunbear::gpu {

enum class Op : uint8_t {
  // clang-format off
  Load, Constant, Range,
  Add, Sub, Mul, Div, FloorDiv, Mod, Pow,
  Eq, Lt, Le, And, Or, Xor, Not, IsNa, IfElse, Coalesce, Cast, Uniform,
  Abs, Ceil, Floor, Sign, Sqrt, Round, RoundTens, Exp, Log, Log2, Log10, Log1p, Sin, Cos, Tan
  // clang-format on
};

/// One instruction of a fused expression. Step `i` writes register `i`.
struct Step {
  Op op;
  Type type;
  /// The type of the first argument.
  Type operand = Type::Bool;
  uint8_t arguments[3] = {};
  /// A constant, a range's start, a seed or a scale.
  Cell constant = Cell::missing();
  /// What each row adds to a range, or to the place that is loaded.
  int64_t stride = 0;
  Cells cells;
};

namespace functions {

template <class T>
ON_DEVICE T on_floats(Op op, T a, T b) {
  switch (op) {
    case Op::Add: return a + b;
    case Op::Sub: return a - b;
    case Op::Mul: return a * b;
    case Op::Div: return a / b;
    case Op::Pow: return b == 2 ? a * a : static_cast<T>(pow(double{a}, double{b}));
    default: break;
  }
  const T rest = static_cast<T>(fmod(double{a}, double{b}));
  const bool wraps = rest != 0 && (rest < 0) != (b < 0);
  if (op == Op::Mod) return wraps ? rest + b : rest;
  return b == 0 ? a / b : static_cast<T>(round(double{(a - rest) / b})) - wraps;
}

/// Multiplies `a` by `b`, and says whether that overflowed.
template <class T>
ON_DEVICE bool multiply(T& a, T b) {
  using Wide = std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>;
  const Wide product = static_cast<Wide>(a) * b;
  a = static_cast<T>(product);
  return a != product;
}

template <class T>
ON_DEVICE Cell on_integers(Op op, T a, T b, Alarm overflow) {
  constexpr bool kSigned = std::is_signed_v<T>;
  const auto negative = [](T x) { return kSigned && static_cast<int64_t>(x) < 0; };
  const uint64_t x = a, y = b;
  bool wrong = false;
  T result = a;
  if (op == Op::Add) {
    result = static_cast<T>(x + y);
    wrong = kSigned ? negative((a ^ result) & (b ^ result)) : result < a;
  } else if (op == Op::Sub) {
    result = static_cast<T>(x - y);
    wrong = kSigned ? negative((a ^ b) & (a ^ result)) : a < b;
  } else if (op == Op::Mul) {
    wrong = multiply(result, b);
  } else if (op == Op::Pow) {
    wrong = negative(b);
    for (result = 1; b > 0; b >>= 1) {
      if (b & 1) wrong |= multiply(result, a);
      if (b > 1) wrong |= multiply(a, a);
    }
  } else if (b == 0) {
    return Cell::missing();
  } else if (kSigned && y == UINT64_MAX) {
    result = op == Op::Mod ? 0 : static_cast<T>(0 - x);
    wrong = op != Op::Mod && x == kSign;
  } else {
    const T quotient = a / b, rest = a - quotient * b;
    const bool wraps = rest != 0 && negative(rest) != negative(b);
    result = op == Op::Mod ? rest + (wraps ? b : 0) : quotient - wraps;
  }
  if (wrong) overflow.raise();
  return {static_cast<uint64_t>(result), true};
}

ON_DEVICE inline Cell arithmetic(Op op, Type type, Cell a, Cell b, Alarm overflow) {
  if (type == Type::Float64) return Cell::of_float(on_floats(op, a.real(), b.real()));
  if (type == Type::Float32) return Cell::of_float(on_floats<float>(op, a.real(), b.real()));
  if (!a.present || !b.present) return Cell::missing();
  return type == Type::Int64 ? on_integers(op, a.integer(), b.integer(), overflow)
                             : on_integers(op, a.bits, b.bits, overflow);
}

ON_DEVICE inline Cell cast(Cell cell, Type from, Type to, Alarm misfit) {
  if (!cell.present) return cell;
  if (to == Type::Bool) return {is_float(from) ? cell.real() != 0 : cell.bits != 0, true};
  if (to == Type::Float64) return Cell::of_float(cell.to_real(from));
  if (to == Type::Float32) {
    return Cell::of_float(is_float(from)      ? static_cast<float>(cell.real())
                          : is_unsigned(from) ? static_cast<float>(cell.bits)
                                              : static_cast<float>(cell.integer()));
  }
  bool negative = !is_unsigned(from) && cell.integer() < 0;
  bool fits = true;
  if (is_float(from)) {
    const double whole = trunc(cell.real());
    negative = whole < 0;
    fits = whole >= -0x1p63 && whole < 0x1p64;
    cell.bits = !fits ? 0 : negative ? static_cast<int64_t>(whole) : static_cast<uint64_t>(whole);
  }
  const int bits = 8 << (static_cast<int>(to) - static_cast<int>(Type::Int8)) % 4;
  const uint64_t most = UINT64_MAX >> (64 - bits) >> !is_unsigned(to);
  fits &= negative ? !is_unsigned(to) && ~cell.bits <= most : cell.bits <= most;
  if (!fits) misfit.raise();
  return cell;
}

/// On booleans a missing operand does not matter if the other decides.
ON_DEVICE inline Cell bitwise(Op op, Type type, Cell a, Cell b) {
  const uint64_t decisive = op == Op::Or;
  const bool decided = (a.present && a.bits == decisive) || (b.present && b.bits == decisive);
  if (type == Type::Bool && op != Op::Xor && decided) return {decisive, true};
  const uint64_t bits = op == Op::And  ? a.bits & b.bits
                        : op == Op::Or ? a.bits | b.bits
                                       : a.bits ^ b.bits;
  return {bits, a.present && b.present};
}

ANYWHERE inline uint64_t scramble(uint64_t x) {
  x = (x ^ x >> 31) * 0x7fb5d329728ea185;
  x = (x ^ x >> 27) * 0x81dadef4bc2dd44d;
  return x ^ x >> 33;
}

template <class T>
ON_DEVICE double round_to(T x, T scale) {
  const double scaled = x * scale;
  return fabs(scaled) == HUGE_VAL ? x : static_cast<T>(rint(scaled)) / scale;
}

ON_DEVICE inline double mathematical(Op op, Type type, double x, double scale) {
  switch (op) {
    case Op::Abs: return fabs(x);
    case Op::Ceil: return ceil(x);
    case Op::Floor: return floor(x);
    case Op::Sign: return x > 0 ? 1 : x < 0 ? -1 : x + 0;
    case Op::Sqrt: return sqrt(x);
    case Op::Round: return type == Type::Float32 ? round_to<float>(x, scale) : round_to(x, scale);
    case Op::RoundTens: return rint(x / scale) * scale;
    case Op::Exp: return exp(x);
    case Op::Log: return log(x);
    case Op::Log2: return log2(x);
    case Op::Log10: return log10(x);
    case Op::Log1p: return log1p(x);
    case Op::Sin: return sin(x);
    case Op::Cos: return cos(x);
    default: return tan(x);
  }
}

/// The value of a step that has arguments.
ON_DEVICE inline Cell apply(const Step& step, Cell a, Cell b, Cell c, Alarm alarm) {
  const Op op = step.op;
  const Type type = step.operand;
  if (op <= Op::Pow) return arithmetic(op, type, a, b, alarm);
  const bool both = a.present && b.present;
  switch (op) {
    case Op::Eq: return {both && a.key(type) == b.key(type), true};
    case Op::Lt: return {both && a.key(type) < b.key(type), true};
    case Op::Le: return {both && a.key(type) <= b.key(type), true};
    case Op::And:
    case Op::Or:
    case Op::Xor: return bitwise(op, type, a, b);
    case Op::Not: return {a.bits ^ 1, a.present};
    case Op::IsNa: return {!a.present, true};
    case Op::IfElse: return a.present && a.bits ? b : c;
    case Op::Coalesce: return a.present ? a : b;
    case Op::Cast: return cast(a, type, step.type, alarm);
    case Op::Uniform:
      return Cell::of_float((scramble(step.constant.bits + a.bits * 0x9e3779b97f4a7c15) >> 11) *
                            0x1p-53);
    default: break;
  }
  const double value = mathematical(op, type, a.real(), step.constant.real());
  return Cell::of_float(type == Type::Float32 ? static_cast<float>(value) : value);
}

}  // namespace functions
}  // namespace sunbear::gpu
