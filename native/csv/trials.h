#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "core/bitmap.h"
#include "core/error.h"
#include "core/spec.h"

namespace sunbear::csv {

/// The readings that a scan tries on a column whose own does not take a value. A set of them has a
/// bit for each, in the order in which they were named.
template <class Reading>
class Trials {
 public:
  Trials(const Spec& names, std::span<const Reading> known) {
    for (const Spec& name : names.list()) readings_.push_back(&name.choose(known));
    expect(readings_.size() < 32, "fewer readings");
  }

  uint32_t all() const { return bits::lowest(readings_.size()); }

  /// Those of `candidates` for which `takes(reading)` holds.
  template <class Takes>
  uint32_t passing(uint32_t candidates, Takes takes) const {
    candidates &= all();
    for (uint32_t rest = candidates; rest != 0; rest &= rest - 1) {
      if (!takes(*readings_[std::countr_zero(rest)])) candidates &= ~(rest & -rest);
    }
    return candidates;
  }

 private:
  std::vector<const Reading*> readings_;
};

}  // namespace sunbear::csv
