// For tests. It is as unforgiving as a GPU where it can be: new memory holds rubbish, and a copy
// out of the device arrives only when it is waited for.
#include <cstdlib>
#include <cstring>
#include <memory>
#include <vector>

#include "cuda/backend.h"

namespace sunbear::gpu::backend {

struct Stream {
  struct Copy {
    void* target;
    std::vector<uint8_t> bytes;
  };

  std::unique_ptr<uint8_t[]> pinned{new uint8_t[2 * kPinnedBytes]};
  std::vector<Copy> copies;
  size_t arrived = 0;
  size_t marks[2] = {};

  void deliver(size_t count) {
    for (; arrived < count; ++arrived) {
      const Copy copy = std::move(copies[arrived]);
      std::memcpy(copy.target, copy.bytes.data(), copy.bytes.size());
    }
  }
};

Survey survey() { return {"ready", "host backend", int64_t{4} << 30}; }

Stream* new_stream() { return new Stream; }

void* native_handle(Stream*) { return nullptr; }

void synchronize(Stream* stream) {
  stream->deliver(stream->copies.size());
  stream->copies.clear();
  stream->arrived = stream->marks[0] = stream->marks[1] = 0;
}

void* allocate(size_t bytes, Stream*) {
  void* memory = std::malloc(bytes);
  return memory ? std::memset(memory, 0xa5, bytes) : nullptr;
}

void deallocate(void* memory, Stream*) noexcept { std::free(memory); }

void trim() noexcept {}

void copy_in(void* device, const void* host, size_t bytes, Stream*) {
  std::memcpy(device, host, bytes);
}

void copy_out(void* host, const void* device, size_t bytes, Stream* stream) {
  const auto* first = static_cast<const uint8_t*>(device);
  stream->copies.push_back({host, {first, first + bytes}});
}

void set_bytes(void* device, uint8_t byte, size_t bytes, Stream*) {
  std::memset(device, byte, bytes);
}

uint8_t* await_pinned(Stream* stream, int block) {
  stream->deliver(stream->marks[block]);
  return stream->pinned.get() + block * kPinnedBytes;
}

void mark_pinned(Stream* stream, int block) { stream->marks[block] = stream->copies.size(); }

}  // namespace sunbear::gpu::backend
