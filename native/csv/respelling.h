#pragma once

#include <string>
#include <vector>

#include "csv/missing.h"
#include "csv/morsel.h"
#include "csv/readings.h"
#include "text/parse_number.h"

namespace sunbear::csv {

/// A user's own words for booleans, and mark between thousands, put as the readings know them.
class Respelling {
 public:
  /// Holds the cells that `apply` last gave.
  struct Scratch {
    std::vector<std::string_view> cells;
    std::string text;
  };

  explicit Respelling(const Spec& source)
      : true_(source["trueValues"]),
        false_(source["falseValues"]),
        has_words_(!source["trueValues"].list().empty() || !source["falseValues"].list().empty()),
        thousands_(source["thousands"].is_null() ? "" : source["thousands"].text()) {}

  Cells apply(const Reading& reading, Cells cells, Scratch& scratch) const {
    if (has_words_ && reading.type == Type::Bool) {
      scratch.cells.assign(cells.begin(), cells.end());
      for (std::string_view& cell : scratch.cells)
        cell = true_.contains(cell) ? "true" : false_.contains(cell) ? "false" : cell;
      return scratch.cells;
    }
    // The readings that take thousands are named for them, as `int64 1,000.0` is.
    const bool groups = !thousands_.empty() && reading.name.find("000") != reading.name.npos;
    return groups ? ungrouped(cells, scratch) : cells;
  }

 private:
  /// Whether some text starts with the mark and three digits; or two and the mark, as in India.
  bool starts_group(std::string_view rest) const {
    if (!rest.starts_with(thousands_)) return false;
    rest.remove_prefix(thousands_.size());
    const size_t digits = std::ranges::find_if_not(rest, text::is_digit) - rest.begin();
    return digits == 3 || (digits == 2 && rest.substr(2).starts_with(thousands_));
  }

  Cells ungrouped(Cells cells, Scratch& scratch) const {
    size_t size = Buffer::kPadding;
    for (const std::string_view cell : cells) size += cell.size();
    scratch.text.resize(size);
    scratch.cells.clear();
    char* out = scratch.text.data();
    for (std::string_view rest : cells) {
      const char* const start = out;
      while (!rest.empty()) {
        if (out > start && text::is_digit(out[-1]) && starts_group(rest))
          rest.remove_prefix(thousands_.size());
        *out++ = rest[0];
        rest.remove_prefix(1);
      }
      scratch.cells.emplace_back(start, out);
    }
    return scratch.cells;
  }

  const Missing true_;
  const Missing false_;
  const bool has_words_;
  const std::string thousands_;
};

}  // namespace sunbear::csv
