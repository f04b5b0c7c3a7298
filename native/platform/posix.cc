#ifndef _WIN32

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <system_error>
#include <vector>

#include "platform/platform.h"

namespace sunbear::platform {
namespace {

/// macOS refuses to move 2 GB in one call.
constexpr int64_t kLargestTransfer = 1 << 30;

int number_of(Descriptor file) { return static_cast<int>(file); }

/// Freeing a large file's pages takes long, and whoever drops it may be the event loop, or a query
/// that has been aborted. So the descriptor is closed at once, and a mapping keeps the file for a
/// thread that has the time.
class Shredder {
 public:
  void close(int descriptor) {
    void* mapping = ::mmap(nullptr, 1, PROT_NONE, MAP_SHARED, descriptor, 0);
    ::close(descriptor);
    if (mapping == MAP_FAILED) return;
    try {
      const std::lock_guard lock(mutex_);
      if (!working_) start_thread([this] { work(); });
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

// Leaked, because its thread may still be at work while the process exits.
Shredder* const shredder = new Shredder;

}  // namespace

char* map_pages(size_t bytes, size_t alignment) {
  void* mapped = ::mmap(nullptr, bytes + alignment, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  const size_t lead = -reinterpret_cast<uintptr_t>(mapped) % alignment;
  char* start = static_cast<char*>(mapped) + lead;
  if (lead > 0) ::munmap(mapped, lead);
  ::munmap(start + bytes, alignment - lead);
#ifdef MADV_HUGEPAGE
  ::madvise(start, bytes, MADV_HUGEPAGE);
#endif
  return start;
}

void unmap_pages(void* start, size_t bytes) { ::munmap(start, bytes); }

Descriptor open_file(const std::string& path, Access access) {
  return Descriptor{
      ::open(path.c_str(), O_CLOEXEC | (access == Access::Read ? O_RDONLY : O_WRONLY))};
}

Descriptor open_nameless(const std::string& folder) {
#ifdef O_TMPFILE
  const int direct = ::open(folder.c_str(), O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
  if (direct >= 0 || errno != EOPNOTSUPP) return Descriptor{direct};
#endif
  std::string path = folder + "/sunbear-XXXXXX";
  const int named = ::mkostemp(path.data(), O_CLOEXEC);
  if (named >= 0) ::unlink(path.c_str());
  return Descriptor{named};
}

void close_file(Descriptor file) { ::close(number_of(file)); }

void close_in_background(Descriptor file) { shredder->close(number_of(file)); }

int64_t read_at(Descriptor file, int64_t offset, int64_t count, char* out) {
  int64_t done = 0;
  while (done < count) {
    const int64_t size = std::min(count - done, kLargestTransfer);
    const ssize_t got = ::pread(number_of(file), out + done, size, offset + done);
    if (got == 0) break;
    if (got < 0 && errno != EINTR) return -1;
    done += std::max<ssize_t>(got, 0);
  }
  return done;
}

bool write_at(Descriptor file, int64_t offset, std::string_view bytes) {
  for (size_t done = 0; done < bytes.size();) {
    const std::string_view part = bytes.substr(done, kLargestTransfer);
    const ssize_t put = ::pwrite(number_of(file), part.data(), part.size(), offset + done);
    if (put < 0 && errno != EINTR) return false;
    done += std::max<ssize_t>(put, 0);
  }
  return true;
}

#ifdef __linux__
void start_flush(Descriptor file, int64_t offset, int64_t count) {
  ::sync_file_range(number_of(file), offset, count, SYNC_FILE_RANGE_WRITE);
}
#else
void start_flush(Descriptor, int64_t, int64_t) {}
#endif

std::string last_failure() { return std::generic_category().message(errno); }

void start_thread(std::function<void()> body) {
  using Body = std::unique_ptr<std::function<void()>>;
  Body owned = std::make_unique<Body::element_type>(std::move(body));
  const auto run = [](void* given) noexcept -> void* {
    (*Body(static_cast<Body::pointer>(given)))();
    return nullptr;
  };
  pthread_attr_t attributes;
  ::pthread_attr_init(&attributes);
  ::pthread_attr_setstacksize(&attributes, kStackBytes);
  ::pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t thread;
  const int failure = ::pthread_create(&thread, &attributes, run, owned.get());
  ::pthread_attr_destroy(&attributes);
  if (failure != 0) throw std::system_error(failure, std::generic_category());
  owned.release();
}

void stay_loaded() {
  Dl_info self;
  if (::dladdr(reinterpret_cast<void*>(&stay_loaded), &self) != 0)
    ::dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

void* host_function(const char* name) { return ::dlsym(RTLD_DEFAULT, name); }

const char* find_bytes(std::string_view bytes, std::string_view needle) {
  return static_cast<const char*>(
      ::memmem(bytes.data(), bytes.size(), needle.data(), needle.size()));
}

}  // namespace sunbear::platform

#endif
