#pragma once

#include <memory>
#include <span>

#include "csv/column_parser.h"
#include "json/morsel.h"

namespace sunbear::json {

/// A bit for each kind of value. `null` and `NaN` are of none.
enum Kinds : uint8_t { kBoolean = 1, kNumber = 2, kString = 4, kNested = 8, kAnything = 15 };

/// One way to read a column. lib/io/json/readings.ts gives each its dtype.
struct Reading {
  std::string_view name;
  uint8_t kinds;
  /// How the text of a value is read, once its quotes and escapes are undone. Null for `object`
  /// cells, which take any value as it is written.
  const csv::Reading* text;

  Type type() const { return text ? text->type : Type::Text; }

  /// `cells`, and the kinds `found` among them, are as `decode` gave them.
  bool takes(uint8_t found, csv::Cells cells) const;
  std::unique_ptr<csv::ColumnParser> parser(int64_t rows) const;
};

std::span<const Reading> readings();

/// Gives the cells for `out.size()` spans that are `stride` apart, and the kinds among them. With
/// `unquote`, strings are rewritten in place, so ask for each once.
uint8_t decode(char* text, const Span* spans, int64_t stride, bool unquote,
               std::span<std::string_view> out);

/// Makes `object` cells of well-formed values.
std::unique_ptr<csv::ColumnParser> object_parser(int64_t rows);

/// The text of a missing cell. It is not UTF-8, so no string has it.
extern const std::string_view kAbsent;

}  // namespace sunbear::json
