#pragma once

#include <cmath>
#include <cstring>
#include <span>

#include "cuda/memory.h"
#include "device/interface.h"

namespace sunbear::gpu {

constexpr uint64_t kSign = uint64_t{1} << 63;

constexpr bool is_unsigned(Type type) { return type >= Type::UInt8 && type <= Type::UInt64; }

/// A cell of any type in a register: an integer widened to 64 bits, or a float to a double.
struct Cell {
  uint64_t bits;
  bool present;

  ON_DEVICE static Cell of_float(double value) {
    Cell cell{0, value == value};
    memcpy(&cell.bits, &value, sizeof value);
    return cell;
  }
  ANYWHERE static Cell of_integer(int64_t value) { return {static_cast<uint64_t>(value), true}; }
  ANYWHERE static Cell missing() { return {0, false}; }

  ON_DEVICE int64_t integer() const { return static_cast<int64_t>(bits); }

  /// Of a float. NaN if it is missing.
  ON_DEVICE double real() const {
    const uint64_t word = present ? bits : 0x7ff8000000000000;
    double value;
    memcpy(&value, &word, sizeof value);
    return value;
  }

  /// Of any type.
  ON_DEVICE double to_real(Type type) const {
    if (is_float(type) || !present) return real();
    return is_unsigned(type) ? static_cast<double>(bits) : static_cast<double>(integer());
  }

  /// An unsigned word that compares as the cell does, but with -0 below 0.
  ON_DEVICE uint64_t rank(Type type) const {
    if (is_float(type)) return bits & kSign ? ~bits : bits | kSign;
    return is_unsigned(type) ? bits : bits ^ kSign;
  }
  ON_DEVICE static Cell of_rank(uint64_t rank, Type type) {
    if (is_float(type)) return {rank & kSign ? rank ^ kSign : ~rank, true};
    return {is_unsigned(type) ? rank : rank ^ kSign, true};
  }

  /// The same, with both zeros alike.
  ON_DEVICE uint64_t key(Type type) const {
    return is_float(type) && bits == kSign ? kSign : rank(type);
  }
};

/// A column, as kernels see it. All threads take the same branch on its type, which then costs
/// little beside the memory; so a kernel is compiled once, and not for each type.
struct Cells {
  Type type = Type::Bool;
  Span<uint8_t> values;
  Span<uint8_t> valid;

  ON_DEVICE Cell operator[](int64_t i) const {
    if (type == Type::Float64) return Cell::of_float(values.as<double>()[i]);
    if (type == Type::Float32) return Cell::of_float(values.as<float>()[i]);
    return {static_cast<uint64_t>(integer_at(i)), valid.empty() || valid[i] != 0};
  }

  /// A missing integer holds 0, which is also a valid code.
  ON_DEVICE void set(int64_t i, Cell cell) const {
    const uint64_t bits = cell.present ? cell.bits : 0;
    if (!valid.empty()) valid[i] = cell.present;
    switch (type) {
      case Type::Float64: values.as<double>()[i] = cell.real(); break;
      case Type::Float32: values.as<float>()[i] = static_cast<float>(cell.real()); break;
      case Type::Int64:
      case Type::UInt64: values.as<uint64_t>()[i] = bits; break;
      case Type::Int32:
      case Type::UInt32:
      case Type::Text: values.as<uint32_t>()[i] = static_cast<uint32_t>(bits); break;
      case Type::Int16:
      case Type::UInt16: values.as<uint16_t>()[i] = static_cast<uint16_t>(bits); break;
      default: values[i] = static_cast<uint8_t>(bits);
    }
  }

  ON_DEVICE int64_t integer_at(int64_t i) const {
    if (type == Type::Int32 || type == Type::Text) return values.as<int32_t>()[i];
    switch (type) {
      case Type::Int64:
      case Type::UInt64: return values.as<int64_t>()[i];
      case Type::UInt32: return values.as<uint32_t>()[i];
      case Type::Int16: return values.as<int16_t>()[i];
      case Type::UInt16: return values.as<uint16_t>()[i];
      case Type::Int8: return values.as<int8_t>()[i];
      default: return values[i];
    }
  }
};

/// Immutable once its kernel has been queued, and cheap to copy.
struct Column : device::Layout {
  Vector<uint8_t> values;
  Vector<uint8_t> valid;

  /// Not initialised.
  static Column allocate(device::Layout layout) {
    if (layout.length > kMostCells) throw Full{};
    layout.nullable &= !is_float(layout.type);
    return {layout, Vector<uint8_t>(layout.length * layout.cell_bytes()),
            Vector<uint8_t>(layout.nullable ? layout.length : 0)};
  }
  static Column allocate(Type type, int64_t length, bool nullable = false) {
    return allocate({type, length, 1, nullable});
  }
  static Column of(const Vector<int32_t>& numbers) {
    return {{Type::Int32, numbers.size()}, numbers.as<uint8_t>()};
  }

  /// Room for `count` of this column's cells.
  Column like(int64_t count, bool more_missing = false) const {
    return allocate({type, count, 1, nullable || more_missing, entries, distinct});
  }

  Column slice(int64_t first, int64_t count) const {
    Column part = *this;
    part.length = count;
    part.values = values.slice(first * cell_bytes(), count * cell_bytes());
    if (nullable) part.valid = valid.slice(first, count);
    return part;
  }

  Column with_width(int64_t cells) const {
    Column block = *this;
    block.width = cells;
    return block;
  }

  bool may_miss() const { return nullable || is_float(type); }
  Cells cells() const { return {type, values.span(), valid.span()}; }
};

using Columns = std::span<const Column>;

/// Leaves to the CPU what the device has no kernel for.
inline void require(bool supported) {
  if (!supported) throw Declined{};
}

}  // namespace sunbear::gpu
