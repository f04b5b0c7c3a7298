#pragma once

#include <array>
#include <charconv>
#include <optional>
#include <span>
#include <string>

#include "core/spec.h"
#include "core/text_builder.h"
#include "stage/source.h"

namespace sunbear::csv {

/// Prints rows of numbers, booleans and text as lines of CSV. Any number of threads may use it.
class RowPrinter {
 public:
  /// `widths` are those of the runs that each batch will have.
  RowPrinter(const Spec& sink, std::vector<int64_t> widths);

  /// A Text array of one cell.
  Array print(const Batch& batch) const;

  /// Whether a row has several fields, and all are empty.
  bool is_bare(const Batch& batch, int64_t row) const;

  /// The line for such a row.
  std::string bare_row() const;

 private:
  /// As `printf` would take it.
  struct FloatFormat {
    std::chars_format notation;
    int precision;
  };

  /// Cells as they will be written. 32 bytes may be read at the start of each.
  using Fields = std::span<std::string_view>;

  /// Gives the fields for the cells from `first` on, and the buffer that holds their text.
  Buffer print_run(const Array& cells, int64_t first, Fields fields, bool guarded) const;
  Buffer print_guarded(const Array& cells, int64_t first, Fields fields) const;
  Buffer print_texts(const Array& cells, int64_t first, Fields fields) const;

  template <class T>
  Buffer print_numbers(const Array& cells, int64_t first, Fields fields) const;

  bool has_special(std::string_view text) const;
  bool needs_quotes(std::string_view value) const;
  char* print_text(char* out, std::string_view value) const;

  std::vector<int64_t> widths_;
  /// For each run, whether text that a spreadsheet would take for a formula gets a `'` before it.
  std::vector<bool> guarded_;
  int64_t columns_ = 0;
  char separator_;
  char decimal_;
  std::string line_end_;
  /// Quoted already, if it must be.
  std::string_view missing_;
  Buffer missing_bytes_;
  std::optional<FloatFormat> float_format_;
  /// Whether floats are printed any other way than as they usually are.
  bool styled_;
  /// The bytes that a field must be quoted for.
  std::array<bool, 256> special_{};
};

}  // namespace sunbear::csv
