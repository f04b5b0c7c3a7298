#pragma once

#include <optional>
#include <string>

#include "csv/file.h"
#include "stage/inputs.h"

namespace sunbear::csv {

/// The bytes of a text format: a file, or a uint8 column.
class Input {
 public:
  Input(const Spec& source, const Inputs& inputs);

  int64_t size() const { return size_; }

  /// The range is within `size()`.
  void read(int64_t offset, int64_t count, char* out) const;

  /// Where the table ends: before any last lines that hold nothing but separators.
  int64_t end_of_table(int64_t start, char separator) const;

  /// Throws a Parser error that gives the line of the byte at `offset`, as an editor counts it.
  [[noreturn]] void reject(int64_t offset, const std::string& problem) const;

  /// The same, and the column too, in characters.
  [[noreturn]] void reject_at(int64_t offset, const std::string& problem) const;

  struct Caret {
    int64_t line = 1;
    int64_t column = 1;
  };

  /// It reads all the bytes before `offset`.
  Caret caret_at(int64_t offset) const;

 private:
  std::string name_;
  std::optional<File> file_;
  const Column* column_ = nullptr;
  int64_t size_;
};

}  // namespace sunbear::csv
