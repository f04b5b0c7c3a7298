#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/context.h"
#include "stage/inputs.h"

namespace sunbear::parquet::write {

/// One step into an `object` cell.
struct Step {
  enum class Kind { Item, Field, Key, Value } kind;
  std::string field;
};

/// One of a file's columns of plain values, and where in the stage's outputs they are.
/// lib/engine/parquet-sink.ts describes the fields.
struct Leaf {
  enum class Form { Plain, Decimal, Object };

  Leaf(const Spec& spec, const Inputs& inputs, const Context& context);

  std::string name;
  size_t output;
  Type type;
  Form form;
  std::optional<Array> categories;
  std::vector<Step> steps;
  int64_t nanoseconds_per_tick;
  int most_definition = 1;
  int most_repetition = 0;
};

/// A leaf's share of a row group. It has a slot for each value, and for each gap that stands for
/// one.
struct Cells {
  int64_t slots = 0;
  /// With nothing missing. Codes, if the leaf has categories.
  std::vector<Array> values;
  int64_t present = 0;
  /// If slots are rows: a bit for each, or none if all are present.
  Buffer validity;
  /// Otherwise, a byte for each.
  Buffer definitions;
  Buffer repetitions;
};

/// From the consecutive, counted pieces of the leaf's output.
Cells cells_of(const Leaf& leaf, std::span<const Array> pieces);

}  // namespace sunbear::parquet::write
