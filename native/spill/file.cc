#include "spill/file.h"

#include <atomic>
#include <mutex>
#include <vector>

#include "core/error.h"
#include "platform/platform.h"

namespace sunbear::spill {
namespace {

std::atomic<int64_t> open_files{0};

}  // namespace

class File {
 public:
  explicit File(std::string folder)
      : folder_(std::move(folder)), descriptor_(platform::open_nameless(folder_)) {
    if (descriptor_ == platform::Descriptor::None) failed("create");
    // Small files give their space back sooner; they grow so that descriptors stay few.
    capacity_ = (64 << 20) * (1 + open_files++ / 16);
  }

  ~File() {
    if (size_ < 1 << 20)
      platform::close_file(descriptor_);
    else
      platform::close_in_background(descriptor_);
    --open_files;
  }

  bool takes_more(const std::string& folder) const {
    return size_ < capacity_ && folder == folder_;
  }

  int64_t size() const { return size_; }

  void append(std::string_view bytes) {
    if (!platform::write_at(descriptor_, size_, bytes)) failed("write");
    size_ += bytes.size();
  }

  void read(int64_t offset, int64_t count, char* out) const {
    const int64_t got = platform::read_at(descriptor_, offset, count, out);
    if (got < 0) failed("read");
    if (got < count) failed("read", "it was cut short");
  }

 private:
  [[noreturn]] void failed(const char* action,
                           const std::string& reason = platform::last_failure()) const {
    fail(Error::Kind::File, std::string("the query is over memoryLimit, and cannot ") + action +
                                " a spill file in " + folder_ + ": " + reason +
                                ". Set the option spillFolder to a folder with room.");
  }

  const std::string folder_;
  const platform::Descriptor descriptor_;
  int64_t capacity_;
  int64_t size_ = 0;
};

namespace {

/// The files that no thread is writing to. The system lets one writer into a file at a time.
class IdleFiles {
 public:
  static IdleFiles& instance() {
    static auto* files = new IdleFiles;
    return *files;
  }

  std::shared_ptr<File> take(const std::string& folder) {
    for (std::weak_ptr<File> idle; pop(idle);) {
      if (auto file = idle.lock(); file && file->takes_more(folder)) return file;
    }
    return std::make_shared<File>(folder);
  }

  void put(const std::shared_ptr<File>& file) {
    const std::lock_guard lock(mutex_);
    files_.push_back(file);
  }

 private:
  bool pop(std::weak_ptr<File>& file) {
    const std::lock_guard lock(mutex_);
    if (files_.empty()) return false;
    file = std::move(files_.back());
    files_.pop_back();
    return true;
  }

  std::mutex mutex_;
  std::vector<std::weak_ptr<File>> files_;
};

}  // namespace

Extent::Extent(const std::string& folder, std::span<const std::string_view> parts)
    : file_(IdleFiles::instance().take(folder)), start_(file_->size()) {
  for (const std::string_view part : parts) file_->append(part);
  IdleFiles::instance().put(file_);
}

void Extent::read(int64_t offset, int64_t count, void* out) const {
  file_->read(start_ + offset, count, static_cast<char*>(out));
}

}  // namespace sunbear::spill
