#include <condition_variable>
#include <mutex>

#include "cuda/memory.h"

namespace sunbear::gpu {
namespace {

std::atomic<int64_t> limit{INT64_MAX};
std::atomic<int64_t> live{0};

/// More calls than these wait their turn, since each stream pins memory.
constexpr int kMostStreams = 8;

/// Pinned memory is slow to get, so streams are reused. They are never destroyed: at exit the CUDA
/// runtime may be gone first.
struct IdleStreams {
  std::mutex mutex;
  std::condition_variable returned;
  std::vector<backend::Stream*> streams;
  int made = 0;
};
IdleStreams& idle = *new IdleStreams;

struct Current {
  backend::Stream* stream = nullptr;
  const std::atomic<bool>* cancelled = nullptr;
  Vector<int32_t> alarm;
};
thread_local Current current;

backend::Stream* borrow_stream() {
  std::unique_lock lock(idle.mutex);
  if (idle.streams.empty() && idle.made < kMostStreams) {
    idle.streams.push_back(backend::new_stream());
    ++idle.made;
  }
  idle.returned.wait(lock, [] { return !idle.streams.empty(); });
  backend::Stream* stream = idle.streams.back();
  idle.streams.pop_back();
  return stream;
}

}  // namespace

Call::Call(const std::atomic<bool>* cancelled) { current = {borrow_stream(), cancelled}; }

Call::~Call() {
  current.alarm = {};
  try {
    backend::synchronize(current.stream);
  } catch (const Error&) {
    // A call that succeeds has waited already, so this one is reporting a failure of its own.
  }
  const std::lock_guard lock(idle.mutex);
  idle.streams.push_back(current.stream);
  idle.returned.notify_one();
  current = {};
}

backend::Stream* Call::stream() {
  if (current.cancelled && *current.cancelled) fail(Error::Kind::Abort, "aborted");
  return current.stream;
}

void set_memory_limit(int64_t bytes) { limit = bytes; }

void check_room(double bytes) {
  if (bytes > static_cast<double>(limit - live)) throw Full{};
}

void* allocate_bytes(size_t bytes) {
  backend::Stream* stream = Call::stream();
  check_room(bytes);
  void* memory = backend::allocate(bytes, stream);
  if (!memory) {
    // Frees that are still queued may make the room.
    backend::synchronize(stream);
    backend::trim();
    memory = backend::allocate(bytes, stream);
  }
  if (!memory) throw Full{};
  live += bytes;
  return memory;
}

void free_bytes(void* memory, size_t bytes) noexcept {
  backend::deallocate(memory, current.stream);
  live -= bytes;
}

Alarm alarm() {
  if (current.alarm.size() == 0) current.alarm = Vector<int32_t>::filled(1, 0);
  return {current.alarm.span()};
}

void finish_call() {
  for (const int32_t raised : current.alarm.fetch()) {
    if (raised) throw Declined{};
  }
}

}  // namespace sunbear::gpu
