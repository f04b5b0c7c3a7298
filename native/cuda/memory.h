#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

#include "core/error.h"
#include "cuda/backend.h"

#ifdef __CUDACC__
#define ON_DEVICE __device__
#define ANYWHERE __host__ __device__
#else
#define ON_DEVICE
#define ANYWHERE
#endif

/// Device memory. The host holds a `Vector` and cannot read it; a kernel is given a `Span`, which
/// only a `Vector` can make.
namespace sunbear::gpu {

/// These end a call, and the CPU takes the work over.
struct Declined {};
struct Full {};

/// Rows and cells are numbered by int32.
constexpr int64_t kMostCells = INT32_MAX;

/// While one exists, its thread has a stream of its own. Its end waits for what was queued, so the
/// values that calls share are never in use by work that is still to come.
class Call {
 public:
  explicit Call(const std::atomic<bool>* cancelled = nullptr);
  ~Call();
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  /// That of this thread's call, unless it has been cancelled.
  static backend::Stream* stream();
};

void set_memory_limit(int64_t bytes);

/// Throws `Full` unless so many more bytes are within the limit.
void check_room(double bytes);

/// From the pool, in the order of the call's stream. Throws `Full`.
void* allocate_bytes(size_t bytes);
void free_bytes(void* memory, size_t bytes) noexcept;

#ifndef __CUDACC__
/// The host build's stand-in for the wall between the two memories.
inline thread_local bool in_kernel = false;
#endif

template <class T>
class Span {
 public:
  Span() = default;

  ON_DEVICE T& operator[](int64_t i) const {
#ifndef __CUDACC__
    expect(in_kernel && i >= 0 && i < size_, "a kernel that stays within its memory");
#endif
    return data_[i];
  }

  ANYWHERE int64_t size() const { return size_; }
  ANYWHERE bool empty() const { return size_ == 0; }

  template <class U>
  ANYWHERE Span<U> as() const {
    return {reinterpret_cast<U*>(data_), static_cast<int64_t>(size_ * sizeof(T) / sizeof(U))};
  }

 private:
  template <class>
  friend class Span;
  template <class>
  friend class Vector;

  ANYWHERE Span(T* data, int64_t size) : data_(data), size_(size) {}

  T* data_ = nullptr;
  int64_t size_ = 0;
};

/// Shared, and cheap to copy.
template <class T>
class Vector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Vector() = default;

  /// Not initialised.
  explicit Vector(int64_t size) : size_(size) {
    if (size == 0) return;
    const size_t bytes = size * sizeof(T);
    data_ = {static_cast<T*>(allocate_bytes(bytes)), [bytes](T* data) { free_bytes(data, bytes); }};
  }

  explicit Vector(const std::vector<T>& items) : Vector(std::ssize(items)) {
    if (size_ > 0) backend::copy_in(address(), items.data(), size_ * sizeof(T), Call::stream());
  }

  static Vector filled(int64_t size, uint8_t byte) {
    const Vector vector(size);
    if (size > 0) backend::set_bytes(vector.address(), byte, size * sizeof(T), Call::stream());
    return vector;
  }

  int64_t size() const { return size_; }
  Span<T> span() const { return {address(), size_}; }

  /// For Thrust's algorithms and for copies, and never to be followed.
  T* address() const { return data_.get(); }

  Vector slice(int64_t first, int64_t count) const {
    expect(first >= 0 && count >= 0 && first <= size_ - count, "a slice within its column");
    return {std::shared_ptr<T>(data_, address() + first), count};
  }

  template <class U>
  Vector<U> as() const {
    return {std::reinterpret_pointer_cast<U>(data_),
            static_cast<int64_t>(size_ * sizeof(T) / sizeof(U))};
  }

  /// Waits for the device.
  std::vector<T> fetch() const {
    std::vector<T> items(size_);
    backend::Stream* stream = Call::stream();
    if (size_ > 0) backend::copy_out(items.data(), address(), size_ * sizeof(T), stream);
    backend::synchronize(stream);
    return items;
  }

 private:
  template <class>
  friend class Vector;

  Vector(std::shared_ptr<T> data, int64_t size) : data_(std::move(data)), size_(size) {}

  std::shared_ptr<T> data_;
  int64_t size_ = 0;
};

/// Raised by a kernel that meets an error, such as an overflow. It must still stay within its
/// memory, as must those after it. The stage is then declined, and the CPU words the error.
struct Alarm {
  Span<int32_t> flag;

  ON_DEVICE void raise() const { flag[0] = 1; }
};

/// That of this thread's call.
Alarm alarm();

/// Waits for the call's work, and throws `Declined` if that raised the alarm.
void finish_call();

}  // namespace sunbear::gpu
