#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "platform/platform.h"

namespace sunbear {

/// An open file, which any number of threads may use at once. Failures are File errors.
///
/// It is read into our own buffers and never mapped: touching a map of a file that another program
/// has cut short would kill the process.
class File {
 public:
  using Mode = platform::Access;

  /// `name` is what errors call it.
  File(const std::string& path, std::string name, Mode mode);
  ~File();
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  /// All `count` bytes.
  void read(int64_t offset, int64_t count, char* out) const;
  void write(int64_t offset, std::string_view bytes) const;

 private:
  [[noreturn]] void failed(const char* action) const;

  std::string name_;
  platform::Descriptor descriptor_;
};

}  // namespace sunbear
