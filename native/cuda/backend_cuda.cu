#include <cuda_runtime.h>

#include <memory>

#include "core/error.h"
#include "cuda/backend.h"

namespace sunbear::gpu::backend {

struct Stream {
  cudaStream_t queue = nullptr;
  uint8_t* pinned[2] = {};
  cudaEvent_t copied[2] = {};
};

namespace {

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  // Or Thrust would find it, and blame its next launch.
  cudaGetLastError();
  fail(Error::Kind::Internal, std::string("CUDA failed: ") + cudaGetErrorString(status));
}

/// Ours alone, and it keeps what is freed: asking the driver for memory costs more than a kernel.
cudaMemPool_t pool() {
  static const cudaMemPool_t shared = [] {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = 0;
    cudaMemPool_t made;
    check(cudaMemPoolCreate(&made, &properties));
    uint64_t kept = UINT64_MAX;
    check(cudaMemPoolSetAttribute(made, cudaMemPoolAttrReleaseThreshold, &kept));
    return made;
  }();
  return shared;
}

/// For frees outside any call. There is one by the time that anything has been allocated.
cudaStream_t idle_queue() {
  static const cudaStream_t shared = [] {
    cudaStream_t made;
    check(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking));
    return made;
  }();
  return shared;
}

__global__ void probe() {}

}  // namespace

Survey survey() {
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess && status != cudaErrorNoDevice)
    return {"no driver", cudaGetErrorString(status)};
  if (count == 0) return {"no device", cudaGetErrorString(cudaErrorNoDevice)};
  cudaDeviceProp device;
  cudaFuncAttributes kernel;
  status = cudaGetDeviceProperties(&device, 0);
  // It fails if this build has no code for this device.
  if (status == cudaSuccess) status = cudaFuncGetAttributes(&kernel, probe);
  if (status != cudaSuccess) return {"no device", cudaGetErrorString(status)};
  if (!device.memoryPoolsSupported) return {"no device", "this one has no memory pools"};
  return {"ready", device.name, static_cast<int64_t>(device.totalGlobalMem)};
}

Stream* new_stream() {
  idle_queue();
  auto stream = std::make_unique<Stream>();
  check(cudaStreamCreateWithFlags(&stream->queue, cudaStreamNonBlocking));
  for (int block = 0; block < 2; ++block) {
    check(cudaMallocHost(&stream->pinned[block], kPinnedBytes));
    check(cudaEventCreateWithFlags(&stream->copied[block], cudaEventDisableTiming));
  }
  return stream.release();
}

void* native_handle(Stream* stream) { return stream->queue; }

void synchronize(Stream* stream) { check(cudaStreamSynchronize(stream->queue)); }

void* allocate(size_t bytes, Stream* stream) {
  void* memory = nullptr;
  const cudaError_t status = cudaMallocFromPoolAsync(&memory, bytes, pool(), stream->queue);
  if (status != cudaErrorMemoryAllocation) {
    check(status);
    return memory;
  }
  cudaGetLastError();
  return nullptr;
}

// These two fail only once the context is lost or the process is ending. The next call says so.

void deallocate(void* memory, Stream* stream) noexcept {
  if (cudaFreeAsync(memory, stream ? stream->queue : idle_queue()) != cudaSuccess)
    cudaGetLastError();
}

void trim() noexcept {
  if (cudaStreamSynchronize(idle_queue()) != cudaSuccess ||
      cudaMemPoolTrimTo(pool(), 0) != cudaSuccess)
    cudaGetLastError();
}

void copy_in(void* device, const void* host, size_t bytes, Stream* stream) {
  check(cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice, stream->queue));
}

void copy_out(void* host, const void* device, size_t bytes, Stream* stream) {
  check(cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, stream->queue));
}

void set_bytes(void* device, uint8_t byte, size_t bytes, Stream* stream) {
  check(cudaMemsetAsync(device, byte, bytes, stream->queue));
}

uint8_t* await_pinned(Stream* stream, int block) {
  check(cudaEventSynchronize(stream->copied[block]));
  return stream->pinned[block];
}

void mark_pinned(Stream* stream, int block) {
  check(cudaEventRecord(stream->copied[block], stream->queue));
}

}  // namespace sunbear::gpu::backend
