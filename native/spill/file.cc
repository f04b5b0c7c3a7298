#include "spill/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "core/error.h"

namespace sunbear::spill {
namespace {

std::atomic<int64_t> open_files{0};

int open_nameless(const std::string& folder) {
#ifdef O_TMPFILE
  const int direct = ::open(folder.c_str(), O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
  if (direct >= 0 || errno != EOPNOTSUPP) return direct;
#endif
  std::string path = folder + "/sunbear-XXXXXX";
  const int named = ::mkostemp(path.data(), O_CLOEXEC);
  if (named >= 0) ::unlink(path.c_str());
  return named;
}

/// Freeing a large file's pages takes long, and whoever drops it may be the event loop, or a query
/// that has been aborted. So the descriptor is closed at once, and a mapping keeps the file for a
/// thread that has the time.
class Shredder {
 public:
  static Shredder& instance() {
    static auto* shredder = new Shredder;
    return *shredder;
  }

  void close(int descriptor) {
    void* mapping = ::mmap(nullptr, 1, PROT_NONE, MAP_SHARED, descriptor, 0);
    ::close(descriptor);
    if (mapping == MAP_FAILED) return;
    try {
      const std::lock_guard lock(mutex_);
      if (!working_) std::thread([this] { work(); }).detach();
      working_ = true;
      mappings_.push_back(mapping);
    } catch (const std::exception&) {
      ::munmap(mapping, 1);
    }
  }

 private:
  void work() {
    std::unique_lock lock(mutex_);
    while (!mappings_.empty()) {
      void* mapping = mappings_.back();
      mappings_.pop_back();
      lock.unlock();
      ::munmap(mapping, 1);
      lock.lock();
    }
    working_ = false;
  }

  std::mutex mutex_;
  std::vector<void*> mappings_;
  bool working_ = false;
};

}  // namespace

class File {
 public:
  explicit File(std::string folder)
      : folder_(std::move(folder)), descriptor_(open_nameless(folder_)) {
    if (descriptor_ < 0) failed("create");
    // Small files give their space back sooner; they grow so that descriptors stay few.
    capacity_ = (64 << 20) * (1 + open_files++ / 16);
  }

  ~File() {
    if (size_ < 1 << 20)
      ::close(descriptor_);
    else
      shredder_.close(descriptor_);
    --open_files;
  }

  bool takes_more(const std::string& folder) const {
    return size_ < capacity_ && folder == folder_;
  }

  int64_t size() const { return size_; }

  void append(std::string_view bytes) {
    while (!bytes.empty()) {
      const ssize_t put = ::pwrite(descriptor_, bytes.data(), bytes.size(), size_);
      if (put < 0 && errno == EINTR) continue;
      if (put < 0) failed("write");
      size_ += put;
      bytes.remove_prefix(put);
    }
  }

  void read(int64_t offset, int64_t count, char* out) const {
    for (int64_t done = 0; done < count;) {
      const ssize_t got = ::pread(descriptor_, out + done, count - done, offset + done);
      if (got < 0 && errno == EINTR) continue;
      if (got == 0) errno = EIO;
      if (got <= 0) failed("read");
      done += got;
    }
  }

 private:
  [[noreturn]] void failed(const char* action) const {
    const std::string reason = std::generic_category().message(errno);
    fail(Error::Kind::File, std::string("the query is over memoryLimit, and cannot ") + action +
                                " a spill file in " + folder_ + ": " + reason +
                                ". Set the option spillFolder to a folder with room.");
  }

  Shredder& shredder_ = Shredder::instance();
  const std::string folder_;
  const int descriptor_;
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
