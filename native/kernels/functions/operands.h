#pragma once

#include "kernels/functions/function.h"

namespace sunbear {

template <class T>
struct Cells {
  const T* cells;
  T operator[](int64_t i) const { return cells[i]; }
};

template <class T>
struct Constant {
  T value;
  T operator[](int64_t) const { return value; }
};

/// Calls `visitor(a, b)` with each of two operands as `Cells` or as a `Constant`.
template <class T, class Visitor>
auto visit_operands(const Array& a, const Array& b, Visitor visitor) {
  expect(a.type == b.type, "operands of one type");
  if (a.length == b.length) return visitor(Cells<T>{a.data<T>()}, Cells<T>{b.data<T>()});
  if (b.length == 1) return visitor(Cells<T>{a.data<T>()}, Constant<T>{b.at<T>(0)});
  return visitor(Constant<T>{a.at<T>(0)}, Cells<T>{b.data<T>()});
}

/// `both_valid`, for operands of which one may be a constant.
inline Buffer both_operands_valid(const Array& a, const Array& b) {
  if (a.length == b.length) return both_valid(a, b);
  const Array& constant = a.length == 1 ? a : b;
  const Array& column = a.length == 1 ? b : a;
  return constant.nulls > 0 ? bits::filled(column.length, false) : column.validity;
}

}  // namespace sunbear
