#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "core/error.h"

namespace sunbear {

/// The unfinished files and folders of one JavaScript thread's writers. A worker that is terminated
/// runs no more JavaScript, so they are removed from here.
class Drafts {
 public:
  ~Drafts() {
    std::error_code ignored;
    for (const auto& [id, path] : paths_) std::filesystem::remove_all(path, ignored);
  }

  int64_t watch(const std::string& utf8) {
    const std::filesystem::path path(std::u8string(utf8.begin(), utf8.end()));
    expect(path.filename().u8string().starts_with(u8".sunbear-"), "the path of a draft");
    return paths_.emplace(next_id_++, path).first->first;
  }

  /// Needs no memory, since it is how a failure is cleaned up.
  void forget(int64_t id) { paths_.erase(id); }

 private:
  std::map<int64_t, std::filesystem::path> paths_;
  int64_t next_id_ = 0;
};

}  // namespace sunbear
