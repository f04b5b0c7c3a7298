#include <cmath>

#include "kernels/functions/function.h"
#include "simd/masks.h"

namespace sunbear {
namespace {

template <class Op>
Array map_floats(const Array& array, Op op) {
  return visit_among<double, float>(array.type, [&]<class T>(T) {
    Array result = Array::of<T>(array.length);
    simd::generate(result.data<T>(), array.length,
                   [op, in = array.data<T>()](int64_t i) { return T(op(in[i])); });
    return result;
  });
}

template <auto Op>
Array of_floats(Arguments in, const Spec&) {
  return map_floats(in[0], Op);
}

/// Half to even, on the scaled value, as NumPy does.
Array round_to(Arguments in, const Spec& call) {
  const int64_t decimals = call["decimals"].integer();
  const double scale = std::pow(10.0, std::min<int64_t>(std::abs(decimals), 308));
  if (decimals < 0)
    return map_floats(in[0], [=](auto x) { return std::nearbyint(x / scale) * scale; });
  return map_floats(in[0], [=](auto x) {
    const auto scaled = x * static_cast<decltype(x)>(scale);
    return std::isinf(scaled) ? x : std::nearbyint(scaled) / static_cast<decltype(x)>(scale);
  });
}

Array arctan2(Arguments in, const Spec&) {
  expect(in[0].type == Type::Float64 && in[1].type == Type::Float64, "float64");
  Array result = Array::of<double>(in[0].length);
  simd::generate(result.data<double>(), result.length,
                 [y = in[0].data<double>(), x = in[1].data<double>()](int64_t i) {
                   return std::atan2(y[i], x[i]);
                 });
  return result;
}

/// A number in [0, 1) that depends only on the seed and the row's number.
Array uniform(Arguments in, const Spec& call) {
  expect(in[0].type == Type::Int64, "row numbers");
  const auto scramble = [](uint64_t x) {
    x = (x ^ x >> 31) * 0x7fb5d329728ea185;
    x = (x ^ x >> 27) * 0x81dadef4bc2dd44d;
    return x ^ x >> 33;
  };
  const uint64_t start = scramble(call["seed"].integer() + 1);
  Array result = Array::of<double>(in[0].length);
  simd::generate(
      result.data<double>(), result.length, [=, rows = in[0].data<uint64_t>()](int64_t i) {
        return static_cast<int64_t>(scramble(start + rows[i] * 0x9e3779b97f4a7c15) >> 11) * 0x1p-53;
      });
  return result;
}

}  // namespace

std::span<const Function> math_functions() {
  using enum Function::Takes;
  static constexpr Function kFunctions[] = {
      {"abs", 1, Columns, of_floats<[](auto x) { return std::abs(x); }>},
      {"arccos", 1, Columns, of_floats<[](auto x) { return std::acos(x); }>},
      {"arccosh", 1, Columns, of_floats<[](auto x) { return std::acosh(x); }>},
      {"arcsin", 1, Columns, of_floats<[](auto x) { return std::asin(x); }>},
      {"arcsinh", 1, Columns, of_floats<[](auto x) { return std::asinh(x); }>},
      {"arctan", 1, Columns, of_floats<[](auto x) { return std::atan(x); }>},
      {"arctan2", 2, Columns, arctan2},
      {"arctanh", 1, Columns, of_floats<[](auto x) { return std::atanh(x); }>},
      {"ceil", 1, Columns, of_floats<[](auto x) { return std::ceil(x); }>},
      {"cos", 1, Columns, of_floats<[](auto x) { return std::cos(x); }>},
      {"cosh", 1, Columns, of_floats<[](auto x) { return std::cosh(x); }>},
      {"erfc", 1, Columns, of_floats<[](auto x) { return std::erfc(x); }>},
      {"exp", 1, Columns, of_floats<[](auto x) { return std::exp(x); }>},
      {"expm1", 1, Columns, of_floats<[](auto x) { return std::expm1(x); }>},
      {"floor", 1, Columns, of_floats<[](auto x) { return std::floor(x); }>},
      {"log", 1, Columns, of_floats<[](auto x) { return std::log(x); }>},
      {"log10", 1, Columns, of_floats<[](auto x) { return std::log10(x); }>},
      {"log1p", 1, Columns, of_floats<[](auto x) { return std::log1p(x); }>},
      {"log2", 1, Columns, of_floats<[](auto x) { return std::log2(x); }>},
      {"round", 1, Columns, round_to},
      {"sign", 1, Columns, of_floats<[](auto x) { return (x > 0   ? 1
                                                          : x < 0 ? -1
                                                                  : x + 0); }>},
      {"sin", 1, Columns, of_floats<[](auto x) { return std::sin(x); }>},
      {"sinh", 1, Columns, of_floats<[](auto x) { return std::sinh(x); }>},
      {"sqrt", 1, Columns, of_floats<[](auto x) { return std::sqrt(x); }>},
      {"tan", 1, Columns, of_floats<[](auto x) { return std::tan(x); }>},
      {"tanh", 1, Columns, of_floats<[](auto x) { return std::tanh(x); }>},
      {"uniform", 1, Columns, uniform},
  };
  return kFunctions;
}

}  // namespace sunbear
