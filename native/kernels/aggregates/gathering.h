#pragma once

#include <vector>

#include "kernels/aggregates/accumulator.h"

namespace sunbear {

/// The base of aggregates that need all of a group's cells at once. It keeps them, uncopied and
/// missing ones included, in row order.
class Gathering : public Accumulator {
 public:
  Gathering(const Spec& call, Type type, int64_t groups)
      : call_(call), type_(type), groups_(groups) {}

  void update(std::span<const Array> arguments, const Position* ids) final;
  void merge(const Accumulator& later, const Position* ids) final;

 protected:
  const Spec& call_;
  const Type type_;
  const int64_t groups_;
  std::vector<Array> cells_;
  /// Int32: the groups of each array of `cells_`. Empty if there is only one group.
  std::vector<Array> ids_;
};

/// An entry's `make`, for a subclass.
template <class Kind>
std::unique_ptr<Accumulator> gathering(const Spec& call, std::span<const Type> types,
                                       int64_t groups) {
  return std::make_unique<Kind>(call, types[0], groups);
}

}  // namespace sunbear
