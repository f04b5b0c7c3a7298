#pragma once

#include <optional>
#include <string>

#include "io/file.h"
#include "stage/inputs.h"

namespace sunbear {

/// The bytes that a reader is given: a file, or a uint8 column.
class Input {
 public:
  Input(const Spec& source, const Inputs& inputs);

  int64_t size() const { return size_; }

  /// The range is within `size()`.
  void read(int64_t offset, int64_t count, char* out) const;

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

}  // namespace sunbear
