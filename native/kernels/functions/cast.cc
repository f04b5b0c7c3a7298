#include "kernels/functions/cast.h"

#include <charconv>
#include <cmath>
#include <utility>

#include "kernels/functions/function.h"
#include "simd/masks.h"

namespace sunbear {
namespace {

template <class To, class From>
constexpr bool kAlwaysFits = [] {
  using Limits = std::numeric_limits<From>;
  if constexpr (std::is_floating_point_v<To>)
    return true;
  else if constexpr (std::is_floating_point_v<From>)
    return false;
  else
    return std::in_range<To>(Limits::min()) && std::in_range<To>(Limits::max());
}();

template <class To, class From>
bool fits(From value) {
  if constexpr (std::is_floating_point_v<From>) {
    const From whole = std::trunc(value);
    return (whole >= From(std::numeric_limits<To>::min())) &
           (whole < From(std::numeric_limits<To>::max()) + 1);
  } else {
    return std::in_range<To>(value);
  }
}

template <class T>
[[noreturn]] void refuse(T value, Type type) {
  char digits[40];
  const std::string text(digits, std::to_chars(digits, std::end(digits), value).ptr);
  fail(Error::Kind::Value,
       "cannot convert " + text + " to " + name_of(type) + ": it is out of range");
}

template <class From, class To>
Array convert(const Array& array) {
  const From* in = array.data<From>();
  Array result = Array::of<To>(array.length);
  if constexpr (kAlwaysFits<To, From>) {
    simd::generate(result.data<To>(), array.length,
                   [=](int64_t i) { return static_cast<To>(in[i]); });
  } else {
    if (!simd::all_of<From>(array.length, [=](int64_t i) { return fits<To>(in[i]); })) {
      for_each_present<From>(array, [](int64_t, From value) {
        if (!fits<To>(value)) refuse(value, type_of<To>());
      });
    }
    simd::generate(result.data<To>(), array.length,
                   [=](int64_t i) { return static_cast<To>(fits<To>(in[i]) ? in[i] : 0); });
  }
  if (array.nulls == 0)
    result.nulls = 0;
  else if (!is_float(array.type) || !is_float(result.type))
    result.set_validity(counted(array).validity);
  return result;
}

Array from_bool(const Array& array) {
  Array result = Array::of<int32_t>(array.length);
  simd::vectorized(
      [in = array.data<uint8_t>(), out = result.data<int32_t>(), count = array.length](auto) {
        for (int64_t i = 0; i < count; i += 16) {
          const uint32_t flags = in[i / 8] | in[i / 8 + 1] << 8;
          for (int bit = 0; bit < 16; ++bit) out[i + bit] = flags >> bit & 1;
        }
      });
  result.set_validity(array.validity);
  return result;
}

template <class T>
Array to_bool(const Array& array) {
  const auto nonzero = [in = array.data<T>()](int64_t i) { return in[i] != 0; };
  Array result = Array::of_bits(simd::bitmap_of(array.length, nonzero), array.length);
  result.set_validity(counted(array).validity);
  return result;
}

/// Ticks of time, in a unit that is `times` finer.
Array refine(Arguments in, const Spec& call) {
  expect(in[0].type == Type::Int64, "ticks");
  const int64_t times = call["times"].count();
  Array result = Array::of<int64_t>(in[0].length);
  result.set_validity(in[0].validity);
  const int64_t* ticks = in[0].data<int64_t>();
  int64_t* out = result.data<int64_t>();
  for (int64_t i = 0; i < result.length; ++i) {
    if (__builtin_mul_overflow(ticks[i], times, out + i) && result.is_valid(i)) [[unlikely]] {
      fail(Error::Kind::Overflow,
           "a time is out of the range of " + call["name"].text() + ". Use a coarser unit.");
    }
  }
  return result;
}

}  // namespace

Array cast(const Array& array, Type type) {
  if (array.type == type) return array;
  if (array.type == Type::Bool) return cast(from_bool(array), type);
  if (array.type == Type::Int32 && type == Type::Float64) return convert<int32_t, double>(array);
  if (array.type != widest_like(array.type)) {
    const Array wide = visit_among<int32_t, int16_t, int8_t, uint32_t, uint16_t, uint8_t, float>(
        array.type, [&]<class T>(T) {
          return convert<T, std::conditional_t<std::is_integral_v<T>, int64_t, double>>(array);
        });
    return cast(wide, type);
  }
  return visit_among<int64_t, double, uint64_t>(array.type, [&]<class From>(From) {
    if (type == Type::Bool) return to_bool<From>(array);
    if (is_integer(type) && type != widest_like(type) && array.type != Type::Int64) {
      return cast(cast(array, Type::Int64), type);
    }
    if constexpr (std::is_same_v<From, int64_t>) {
      return visit_number(type, [&]<class To>(To) { return convert<From, To>(array); });
    } else {
      return visit_among<int64_t, uint64_t, double, float>(
          type, [&]<class To>(To) { return convert<From, To>(array); });
    }
  });
}

std::span<const Function> cast_functions() {
  static constexpr Function kFunctions[] = {
      {"cast", 1, Function::Takes::Columns,
       [](Arguments in, const Spec& call) { return cast(in[0], call["type"].type()); }},
      {"refine", 1, Function::Takes::Columns, refine},
  };
  return kFunctions;
}

}  // namespace sunbear
