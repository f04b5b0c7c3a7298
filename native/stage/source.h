#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/column.h"
#include "core/context.h"
#include "core/spec.h"
#include "stage/inputs.h"

namespace sunbear {

/// Some consecutive rows.
struct Batch {
  /// The source's number for the first row of this morsel, before any filter.
  int64_t first_row = 0;
  int64_t rows = 0;
  std::vector<Array> columns;
};

/// Where a stage's rows come from.
class Source {
 public:
  virtual ~Source() = default;

  /// At least one, so that even an empty source shows its types.
  virtual int64_t morsels() const = 0;

  /// Called once for each morsel, from any thread.
  ///
  /// If `rows()` is not known, reads start in order and none is skipped unless an earlier one
  /// threw; so a read may wait for the one before it, which must release it even when it throws.
  virtual Batch read(int64_t morsel) = 0;

  /// Known for a source whose morsels can be read in any order.
  virtual std::optional<int64_t> rows() const { return {}; }

  /// A field's column, if it is in memory already.
  virtual const Column* stored(size_t /*field*/) const { return nullptr; }

  /// What the planner should learn, once every morsel has been read.
  virtual Spec report() const { return {}; }
};

/// `rows` rows of the input `columns`, from `first` on. No morsel has more than `morselRows`.
std::unique_ptr<Source> open_memory(const Spec& spec, const Inputs& inputs, const Context& context);

/// Each of `columns` is a list of inputs, which are read one after another.
std::unique_ptr<Source> open_concat(const Spec& spec, const Inputs& inputs, const Context& context);

}  // namespace sunbear
