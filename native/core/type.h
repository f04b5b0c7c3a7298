#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include "core/error.h"

namespace sunbear {

/// How cells are stored. Times are Int64, categories Int32 codes and `object` cells Text:
/// what they mean is TypeScript's business.
enum class Type : uint8_t {
  Bool,
  Int8,
  Int16,
  Int32,
  Int64,
  UInt8,
  UInt16,
  UInt32,
  UInt64,
  Float32,
  Float64,
  Text
};

/// The names are those of the dtypes: "bool", "int8" ... "float64", "str".
Type type_named(std::string_view name);
const char* name_of(Type type);

constexpr bool is_integer(Type type) { return type >= Type::Int8 && type <= Type::UInt64; }
constexpr bool is_float(Type type) { return type == Type::Float32 || type == Type::Float64; }
constexpr bool is_number(Type type) { return is_integer(type) || is_float(type); }

template <class T>
constexpr Type type_of() {
  if constexpr (std::is_same_v<T, bool>)
    return Type::Bool;
  else if constexpr (std::is_same_v<T, std::string_view>)
    return Type::Text;
  else if constexpr (std::is_floating_point_v<T>)
    return sizeof(T) == 4 ? Type::Float32 : Type::Float64;
  else {
    const Type narrowest = std::is_signed_v<T> ? Type::Int8 : Type::UInt8;
    return static_cast<Type>(static_cast<int>(narrowest) + __builtin_ctz(sizeof(T)));
  }
}

/// Calls `visitor(T{})` for the one of `T, Rest...` that stores `type`.
template <class T, class... Rest, class Visitor>
auto visit_among(Type type, Visitor&& visitor) {
  if constexpr (sizeof...(Rest) == 0) {
    expect(type == type_of<T>(), "a type that this kernel takes");
    return visitor(T{});
  } else {
    if (type == type_of<T>()) return visitor(T{});
    return visit_among<Rest...>(type, visitor);
  }
}

template <class Visitor>
auto visit_integer(Type type, Visitor&& visitor) {
  return visit_among<int64_t, int32_t, int16_t, int8_t, uint64_t, uint32_t, uint16_t, uint8_t>(
      type, visitor);
}

template <class Visitor>
auto visit_number(Type type, Visitor&& visitor) {
  return is_float(type) ? visit_among<double, float>(type, visitor) : visit_integer(type, visitor);
}

/// Bytes in one number of `type`.
inline int size_of(Type type) {
  return visit_number(type, [](auto cell) { return static_cast<int>(sizeof cell); });
}

/// For kernels that only move numbers: calls `visitor` with the unsigned integer of their size.
template <class Visitor>
auto visit_size(Type type, Visitor&& visitor) {
  switch (size_of(type)) {
    case 1: return visitor(uint8_t{});
    case 2: return visitor(uint16_t{});
    case 4: return visitor(uint32_t{});
    default: return visitor(uint64_t{});
  }
}

}  // namespace sunbear
