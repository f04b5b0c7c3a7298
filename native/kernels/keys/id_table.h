#pragma once

#include <bit>
#include <cstring>

#include "kernels/gather.h"
#include "kernels/keys/slots.h"

namespace sunbear {

/// An array that is only appended to, whose memory counts against the budget.
template <class T>
class Growing {
 public:
  /// Room for `size` items in all, of which the first `used` are kept.
  T* reserve(int64_t used, int64_t size) {
    if (size > capacity_) {
      const Buffer larger = Buffer::of<T>(std::max(size, 2 * capacity_));
      if (used > 0) std::memcpy(larger.as<T>(), items_.as<T>(), used * sizeof(T));
      capacity_ = std::max(size, 2 * capacity_);
      items_ = larger;
    }
    return items_.as<T>();
  }

 private:
  Buffer items_;
  int64_t capacity_ = -1;
};

/// Open addressing from a hash to an id, for one thread. Its owner keeps the keys, by id.
class IdTable {
 public:
  int64_t count() const { return count_; }

  /// Writes the id of each of `rows` keys. `keys` has `equal(row, id)`, `prefetch(id)`, and
  /// `store(row, id)` for a key that gets the next id.
  template <class Keys>
  void number(const uint64_t* hashes, int64_t rows, Keys keys, Position* ids) {
    check_addressable(count_ + rows);
    uint64_t* const kept = hashes_.reserve(count_, count_ + rows);
    make_room(rows, kept);
    uint32_t* const slots = slots_.as<uint32_t>();
    const uint64_t mask = size_ - 1;
    int64_t count = count_;
    const auto visit = [&](int64_t row) {
      uint64_t slot = hashes[row] & mask;
      while (slots[slot] != kNoRow && !keys.equal(row, slots[slot])) slot = (slot + 1) & mask;
      if (slots[slot] == kNoRow) [[unlikely]] {
        keys.store(row, count);
        kept[count] = hashes[row];
        slots[slot] = count++;
      }
      ids[row] = slots[slot];
    };
    int64_t row = 0;
    for (const int64_t end = count_ > kCachedIds ? rows - 2 * kLookAhead : 0; row < end; ++row) {
      __builtin_prefetch(slots + (hashes[row + 2 * kLookAhead] & mask));
      keys.prefetch(std::max<Position>(slots[hashes[row + kLookAhead] & mask], 0));
      visit(row);
    }
    for (; row < rows; ++row) visit(row);
    count_ = count;
  }

 private:
  static constexpr int64_t kCachedIds = 4096;

  /// The table is kept sparse, since each extra probe is a mispredicted branch.
  void make_room(int64_t more, const uint64_t* hashes) {
    const int64_t wanted = std::max(4 * count_, count_ + more + more / 2 + 1);
    if (wanted <= size_) return;
    const int64_t size = std::bit_ceil<uint64_t>(wanted);
    slots_ = Buffer::filled(size * sizeof(uint32_t), 0xff);
    size_ = size;
    uint32_t* slots = slots_.as<uint32_t>();
    for (int64_t id = 0; id < count_; ++id) {
      uint64_t slot = hashes[id] & (size - 1);
      while (slots[slot] != kNoRow) slot = (slot + 1) & (size - 1);
      slots[slot] = id;
    }
  }

  Buffer slots_;
  int64_t size_ = 0;
  Growing<uint64_t> hashes_;
  int64_t count_ = 0;
};

}  // namespace sunbear
