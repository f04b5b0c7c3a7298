#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "core/error.h"

namespace sunbear {

/// The unfinished files and folders of one JavaScript thread's writers. A worker that is terminated
/// runs no more JavaScript, so they are removed from here.
class Drafts {
 public:
  ~Drafts() {
    std::error_code ignored;
    for (const auto& path : paths_) std::filesystem::remove_all(path, ignored);
  }

  void watch(const std::filesystem::path& path, bool exists) {
    expect(path.filename().string().starts_with(".sunbear-"), "the path of a draft");
    if (exists)
      paths_.insert(path);
    else
      paths_.erase(path);
  }

 private:
  std::set<std::filesystem::path> paths_;
};

}  // namespace sunbear
