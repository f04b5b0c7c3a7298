#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/type.h"

namespace sunbear::csv {

/// One way to read a column's text. lib/io/csv/readings.ts gives each its dtype, and picks the
/// first that takes every value of a column.
struct Reading {
  std::string_view name;
  Type type;
  /// The bits of the cell for a value that is not missing, or nothing if this reading does not take
  /// it. Text is kept as it is, so there only the verdict counts.
  std::optional<uint64_t> (*parse)(std::string_view value);
};

std::span<const Reading> readings();

}  // namespace sunbear::csv
