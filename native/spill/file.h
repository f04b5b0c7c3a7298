#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

/// Spill files have no name and only their owner may read them. Each is closed with the last extent
/// that lies in it, and the system takes its space back then, or whenever the process ends.
namespace sunbear::spill {

class File;

/// Bytes on disk.
class Extent {
 public:
  /// Writes `parts`, one after another, to a file in `folder`. Throws a File error.
  Extent(const std::string& folder, std::span<const std::string_view> parts);

  void read(int64_t offset, int64_t count, void* out) const;

 private:
  std::shared_ptr<File> file_;
  int64_t start_;
};

}  // namespace sunbear::spill
