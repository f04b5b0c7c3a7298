#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace sunbear {

/// Shared bytes, freed with their last owner. They are written once, before they are shared.
///
/// A new buffer is 64-byte aligned and is followed by `kPadding` bytes that may be read and
/// overwritten, so that kernels need no scalar tail.
class Buffer {
 public:
  static constexpr size_t kPadding = 64;

  Buffer() = default;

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
    return reinterpret_cast<T*>(data_.get());
  }

  /// The same bytes, from `offset` on.
  Buffer from(size_t offset) const { return Buffer({data_, data_.get() + offset}); }

  explicit operator bool() const { return data_ != nullptr; }

  /// Bytes held by all buffers of the process.
  static int64_t live_bytes();

 private:
  explicit Buffer(std::shared_ptr<uint8_t> data) : data_(std::move(data)) {}

  std::shared_ptr<uint8_t> data_;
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
