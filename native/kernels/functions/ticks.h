#pragma once

#include <type_traits>

#include "kernels/functions/each_cell.h"

/// What the kernels of times share. A time is an Int64 count of ticks.
namespace sunbear {

/// Calls `visitor` with the call's ticks per second as a constant, which is fast to divide by.
template <class Visitor>
auto visit_unit(const Spec& call, Visitor visitor) {
  switch (ticks_per_second(call)) {
    case 1: return visitor(std::integral_constant<int64_t, 1>{});
    case 1'000: return visitor(std::integral_constant<int64_t, 1'000>{});
    case 1'000'000: return visitor(std::integral_constant<int64_t, 1'000'000>{});
    default: return visitor(std::integral_constant<int64_t, 1'000'000'000>{});
  }
}

/// The least and the greatest of the cells that are not missing, found afresh.
Bounds span_of(const Array& ticks);

[[noreturn]] inline void fail_out_of_range() {
  fail(Error::Kind::Overflow,
       "a time is out of the range of its unit. Use asUnit for a coarser one.");
}

}  // namespace sunbear
