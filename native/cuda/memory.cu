#include <mutex>

#include "cuda/memory.h"

namespace sunbear::gpu {
namespace {

std::atomic<int64_t> limit{INT64_MAX};
std::atomic<int64_t> live{0};

/// Pinned memory is slow to get, so streams are reused. They are never destroyed: at exit the CUDA
/// runtime may be gone first. No call waits for one, since its holder may be waiting for a turn on
/// the processor; core/turns.h bounds how many calls have begun.
struct IdleStreams {
  std::mutex mutex;
  std::vector<backend::Stream*> streams;
};
IdleStreams& idle = *new IdleStreams;

struct Current {
  backend::Stream* stream = nullptr;
  const std::atomic<bool>* cancelled = nullptr;
  Vector<int32_t> alarm;
};
thread_local Current current;

backend::Stream* borrow_stream() {
  const std::lock_guard lock(idle.mutex);
  if (idle.streams.empty()) return backend::new_stream();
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
