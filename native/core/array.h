#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string_view>

#include "core/bitmap.h"
#include "core/buffer.h"
#include "core/type.h"

namespace sunbear {

/// A row's number within an array or column, as kernels exchange them.
using Position = int32_t;
constexpr int64_t kMaxPosition = std::numeric_limits<Position>::max();

/// Integers from `min` to `max`, both included. Empty if `min > max`.
struct Bounds {
  int64_t min = std::numeric_limits<int64_t>::max();
  int64_t max = std::numeric_limits<int64_t>::min();

  bool empty() const { return min > max; }
  Bounds operator|(Bounds other) const {
    return {std::min(min, other.min), std::max(max, other.max)};
  }
};

/// Contiguous cells of one type, in Arrow's layout. Immutable, and cheap to copy.
///
/// | type            | `values`                           | a missing cell holds |
/// | Bool            | a bitmap                           | anything             |
/// | integers        | the numbers                        | anything             |
/// | floats          | the numbers                        | NaN                  |
/// | Text            | `length + 1` int64 into `bytes`    | any valid range      |
/// | Text, encoded   | int32 codes into `dictionary`      | any valid code       |
///
/// A float kernel looks only at NaN and leaves `nulls` uncounted; `counted` fills it in.
struct Array {
  static constexpr int64_t kUncounted = -1;

  Type type = Type::Bool;
  int64_t length = 0;
  int64_t nulls = 0;
  /// Present exactly if `nulls > 0`.
  Buffer validity;
  Buffer values;
  Buffer bytes;
  /// Plain Text with at least one entry, none missing and no two equal.
  std::shared_ptr<const Array> dictionary;
  /// Holds every integer that is not missing; perhaps loosely. JavaScript can overwrite numbers
  /// that it shares, so memory safety must not rest on this.
  std::optional<Bounds> bounds;

  /// Numbers or booleans that the caller will write. Floats are uncounted, the rest all present.
  static Array allocate(Type type, int64_t length);
  static Array of_bits(Buffer bits, int64_t length);
  static Array missing(Type type, int64_t length);

  template <class T>
  static Array of(int64_t length) {
    return allocate(type_of<T>(), length);
  }

  template <class T>
  T* data() const {
    return values.as<T>();
  }

  /// Null if every cell is present. Not for uncounted floats.
  const uint8_t* valid_bits() const { return validity.as<uint8_t>(); }
  bool is_valid(int64_t i) const { return !validity || bits::get(valid_bits(), i); }
  uint64_t valid_word(int64_t w) const {
    return validity ? bits::word(valid_bits(), w) : ~uint64_t{0};
  }

  bool bit(int64_t i) const { return bits::get(data<uint8_t>(), i); }

  std::string_view text(int64_t i) const {
    return dictionary ? dictionary->plain_text(data<int32_t>()[i]) : plain_text(i);
  }

  std::string_view plain_text(int64_t i) const {
    const int64_t* offsets = data<int64_t>();
    return {bytes.as<char>() + offsets[i], static_cast<size_t>(offsets[i + 1] - offsets[i])};
  }

  /// A cell as a number, a `bool` or a `std::string_view`.
  template <class T>
  T at(int64_t i) const {
    if constexpr (std::is_same_v<T, bool>)
      return bit(i);
    else if constexpr (std::is_same_v<T, std::string_view>)
      return text(i);
    else
      return data<T>()[i];
  }

  /// Marks as missing the cells whose bit is clear, and only those. An empty `map` marks none.
  /// A float array must be one that the caller is still writing: NaN is stored in it.
  void set_validity(Buffer map);

  /// Shares the cells.
  Array slice(int64_t offset, int64_t count) const;

  /// Bytes that the cells take, a dictionary aside.
  int64_t size_in_bytes() const;
};

/// With `nulls` and `validity` known.
Array counted(Array array);

/// Counted and, for integers that fit int64, with bounds: how a chunk of a column is kept.
Array sealed(Array array);

/// The validity of a cell-wise result that is missing where either input is. Not for floats.
Buffer both_valid(const Array& a, const Array& b);

/// Calls `visit(i, value)`, in order, for each cell that is not missing.
template <class T, class Visit>
void for_each_present(const Array& array, Visit visit) {
  const int64_t length = array.length;
  if constexpr (std::is_floating_point_v<T>) {
    const T* cells = array.data<T>();
    for (int64_t i = 0; i < length; ++i) {
      if (cells[i] == cells[i]) visit(i, cells[i]);
    }
  } else if (array.validity) {
    bits::for_each<true>(array.valid_bits(), length, [&](int64_t i) { visit(i, array.at<T>(i)); });
  } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    const T* cells = array.data<T>();
    for (int64_t i = 0; i < length; ++i) visit(i, cells[i]);
  } else {
    for (int64_t i = 0; i < length; ++i) visit(i, array.at<T>(i));
  }
}

}  // namespace sunbear
