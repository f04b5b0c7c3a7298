#pragma once

#include <cstdint>

namespace sunbear {

/// What a cell says about the type of its column. The `union` aggregate merges it, and
/// lib/types/evidence.ts, which names the same bits, picks the type.
enum Evidence : int32_t {
  kBoolean = 1 << 0,
  kNatural = 1 << 1,
  kNegative = 1 << 2,
  kHuge = 1 << 3,
  kFraction = 1 << 4,
  kText = 1 << 5,
  kNaive = 1 << 6,
  kZoned = 1 << 7,
  kDuration = 1 << 8,
  kNanoseconds = 1 << 9,
  kOther = 1 << 10,
  kBlank = 1 << 11,
  kDayFirst = 1 << 12,
  kMonthFirst = 1 << 13,
  kEitherFirst = 1 << 14,
};

}  // namespace sunbear
