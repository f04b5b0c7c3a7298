#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "kernels/aggregates/accumulator.h"
#include "stage/pipeline.h"

namespace sunbear {

/// The aggregates that a sink asks for, bound to its pipeline's outputs.
class Aggregation {
 public:
  /// Every aggregate's state for the same groups.
  using Partial = std::vector<std::unique_ptr<Accumulator>>;

  Aggregation(const Spec& sink, Pipeline& pipeline);

  size_t size() const { return calls_.size(); }

  /// The columns of a result: those of a block, or those that it is spread over.
  int64_t width(size_t aggregate) const { return calls_[aggregate].width; }

  /// The widths together: states for each group.
  int64_t total_width() const;

  Partial start(int64_t groups) const;

  /// `columns` are the pipeline's outputs for some rows. A null `ids` means group 0.
  void update(Partial& partial, std::span<const Array> columns, const Position* ids) const;

  /// Group `g` of `later` is `ids[g]` of `partial`, or is left out if that is negative.
  void merge(Partial& partial, const Partial& later, std::span<const Position> ids) const;

  /// Merges partials over the same groups pairwise, in a tree whose shape, and so whose rounding,
  /// depends only on their number.
  Partial merged(std::vector<Partial> partials, int64_t groups, const Context& context) const;

  /// Has `fill(partial, task)` fill a new partial for each task, and merges those.
  Partial fold(int64_t tasks, int64_t groups, const Context& context,
               const std::function<void(Partial&, int64_t)>& fill) const;

  std::vector<Array> finish(Partial partial, const Context& context) const;

  /// The outputs that the aggregates read, perhaps several times each.
  std::vector<size_t> outputs_read() const;

 private:
  struct Call {
    const Spec* spec;
    std::vector<size_t> arguments;
    std::vector<Type> types;
    int64_t width;
    /// The output that says which of the result's columns each row goes to.
    std::optional<size_t> spread;
  };

  std::vector<Call> calls_;
};

}  // namespace sunbear
