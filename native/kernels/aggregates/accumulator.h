#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "core/array.h"
#include "core/context.h"
#include "core/spec.h"

namespace sunbear {

/// One aggregate's running state for each of a fixed number of groups. Reductions, groupby and
/// row-wise aggregates all go through this. Missing cells are skipped.
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  /// Adds cell `i` of the arguments, which have one length, to group `ids[i]`.
  /// A null `ids` puts them all in group 0.
  virtual void update(std::span<const Array> arguments, const Position* ids) = 0;

  /// Adds an accumulator of the same aggregate that saw later rows. Its group `g` is `ids[g]` here,
  /// and is left out if that is negative; or `g` if `ids` is null.
  virtual void merge(const Accumulator& later, const Position* ids) = 0;

  /// One cell for each group. Called once.
  virtual Array finish(const Context& context) = 0;

  /// Text: each group's state as bytes, for another process to `absorb`. An aggregate that keeps
  /// all its cells has neither.
  virtual Array save() const { broken_contract("an aggregate whose state can be saved"); }

  /// Like `update`, but each cell is a saved state, of later rows.
  virtual void absorb(const Array& /*states*/, const Position* /*ids*/) {
    broken_contract("an aggregate whose state can be saved");
  }
};

struct Aggregate {
  std::string_view name;
  size_t arity;
  /// TypeScript widens arguments to Int32, Int64, UInt64, Float64 or Text.
  std::unique_ptr<Accumulator> (*make)(const Spec& call, std::span<const Type> types,
                                       int64_t groups);
};

/// `call` names the aggregate in `fn`, and holds any parameters. With `saves`, its result is its
/// saved states. With `savedFrom`, the types that it first took, so is its one argument.
std::unique_ptr<Accumulator> make_accumulator(const Spec& call, std::span<const Type> types,
                                              int64_t groups);

/// Each family's table, defined beside its states.
std::span<const Aggregate> decimal_aggregates();
std::span<const Aggregate> evidence_aggregates();
std::span<const Aggregate> extreme_aggregates();
std::span<const Aggregate> gathering_aggregates();
std::span<const Aggregate> moment_aggregates();
std::span<const Aggregate> quantile_aggregates();
std::span<const Aggregate> sum_aggregates();

}  // namespace sunbear
