#pragma once

#include <algorithm>
#include <cstdint>

#include "core/spec.h"

namespace sunbear {

/// Python's `start:stop:step`, from the parameters of a call. An open end is as far as can be.
struct Slice {
  explicit Slice(const Spec& call)
      : step(call["step"].integer_or(1)),
        start(call["start"].integer_or(step > 0 ? 0 : INT64_MAX)),
        stop(call["stop"].integer_or(step > 0 ? INT64_MAX : INT64_MIN)) {
    expect(step != 0, "a step");
  }

  /// Calls `visit(position)` for each of `length` things that it picks.
  template <class Visit>
  void for_each(int64_t length, Visit visit) const {
    const int64_t backward = step < 0;
    const auto place = [=](int64_t at) {
      return std::clamp(at < 0 ? at + length : at, -backward, length - backward);
    };
    for (int64_t i = place(start), end = place(stop); backward ? i > end : i < end; i += step)
      visit(i);
  }

  int64_t step;
  int64_t start;
  int64_t stop;
};

}  // namespace sunbear
