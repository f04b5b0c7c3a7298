// Merges what cells say about their column's type: see kernels/functions/evidence.cc.
#include "kernels/aggregates/states.h"

namespace sunbear {
namespace {

/// The bits that any cell has set.
struct Union {
  using Input = int32_t;
  int32_t bits = 0;

  void add(int32_t value) { bits |= value; }
  void merge(const Union& later) { add(later.bits); }
  int32_t finish() const { return bits; }
};

}  // namespace

std::span<const Aggregate> evidence_aggregates() {
  static constexpr Aggregate kAggregates[] = {{"union", 1, states<Union>}};
  return kAggregates;
}

}  // namespace sunbear
