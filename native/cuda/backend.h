#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

/// All that differs between a GPU (backend_cuda.cu) and the host build that tests use in its place
/// (backend_host.cu). Only those two files call the CUDA runtime or its stand-in.
namespace sunbear::gpu::backend {

struct Survey {
  /// "ready", "no driver" or "no device".
  const char* status;
  /// The device's name, or why there is none.
  std::string detail;
  int64_t memory = 0;
};

Survey survey();

/// A queue of work for the device, which runs in order, and two blocks of pinned memory.
struct Stream;

constexpr size_t kPinnedBytes = size_t{18} << 20;

Stream* new_stream();
void* native_handle(Stream* stream);
void synchronize(Stream* stream);

/// Null if the device is full. The memory is for work that is queued on `stream` afterwards.
void* allocate(size_t bytes, Stream* stream);
/// After the work that is queued on `stream`; with none, no work may be using it.
void deallocate(void* memory, Stream* stream) noexcept;
/// Gives freed memory back to the driver, for other processes.
void trim() noexcept;

/// Queued. Host memory that is not pinned may be reused as soon as `copy_in` returns.
void copy_in(void* device, const void* host, size_t bytes, Stream* stream);
void copy_out(void* host, const void* device, size_t bytes, Stream* stream);
void set_bytes(void* device, uint8_t byte, size_t bytes, Stream* stream);

/// Block 0 or 1, once the copies that were queued before its last `mark_pinned` have finished.
uint8_t* await_pinned(Stream* stream, int block);
void mark_pinned(Stream* stream, int block);

}  // namespace sunbear::gpu::backend
