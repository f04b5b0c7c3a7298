#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace sunbear {

/// Shared bytes, freed with their last owner. They are written once, before they are shared.
///
/// A new buffer is 64-byte aligned and is followed by `kPadding` bytes that may be read and
/// overwritten, so that kernels need no scalar tail.
class Buffer {
 public:
  static constexpr size_t kPadding = 64;

  Buffer() = default;
  Buffer(const Buffer& other) : Buffer(other.header_, other.data_) {
    if (header_) header_->owners.fetch_add(1, std::memory_order_relaxed);
  }
  Buffer(Buffer&& other) noexcept
      : Buffer(std::exchange(other.header_, nullptr), std::exchange(other.data_, nullptr)) {}
  Buffer& operator=(Buffer other) noexcept {
    std::swap(header_, other.header_);
    std::swap(data_, other.data_);
    return *this;
  }
  ~Buffer() {
    if (header_) release(header_);
  }

  /// Not initialised. Throws a Memory error.
  static Buffer allocate(size_t bytes);
  static Buffer filled(size_t bytes, uint8_t byte);
  static Buffer copy_of(const void* data, size_t bytes);

  template <class T>
  static Buffer of(int64_t count) {
    return allocate(static_cast<size_t>(count) * sizeof(T));
  }

  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(data_);
  }

  /// The same bytes, from `offset` on.
  Buffer from(size_t offset) const {
    Buffer rest = *this;
    rest.data_ += offset;
    return rest;
  }

  bool is_shared() const { return header_->owners.load(std::memory_order_relaxed) > 1; }

  explicit operator bool() const { return data_ != nullptr; }

  /// Bytes held by all buffers of the process.
  static int64_t live_bytes();

 private:
  /// Lies in the cache line before the bytes.
  struct Header {
    std::atomic<int64_t> owners;
    size_t bytes;
    void* allocation;
  };

  Buffer(Header* header, uint8_t* data) : header_(header), data_(data) {}
  static void release(Header* header);

  Header* header_ = nullptr;
  uint8_t* data_ = nullptr;
};

/// While one exists, its thread keeps the buffers that it frees and reuses them first. A morsel's
/// temporaries then stay in that core's cache, and take no lock.
class LocalBuffers {
 public:
  LocalBuffers();
  ~LocalBuffers();
  LocalBuffers(const LocalBuffers&) = delete;
  LocalBuffers& operator=(const LocalBuffers&) = delete;
};

}  // namespace sunbear
