#pragma once

#include <span>

#include "core/array.h"

/// The slots of a KeyIndex, which all threads fill at once, and how keys are compared with theirs.
namespace sunbear {

/// The row of an empty slot: above every row, and -1 as a Position.
constexpr uint32_t kNoRow = ~uint32_t{0};
constexpr int64_t kLookAhead = 16;
constexpr int64_t kCachedBytes = 512 << 10;

template <class T>
T load(const T* slot) {
  return __atomic_load_n(slot, __ATOMIC_ACQUIRE);
}

/// Puts `entry` in a slot that was `seen`, and links the row that it displaces to the new one.
/// False, with `seen` updated, if another thread came first.
template <class Slot>
bool claim(Slot* slot, Slot& seen, Slot entry, Position* earlier) {
  const Position row = static_cast<Position>(entry);
  earlier[row] = row;
  if (!__atomic_compare_exchange_n(slot, &seen, entry, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
    return false;
  if (static_cast<uint32_t>(seen) != kNoRow) earlier[static_cast<uint32_t>(seen)] = row;
  return true;
}

/// Comparers tell whether row `i` of the probing keys equals an indexed `row`. Prefetching is
/// always inlined, because GCC drops a call that has no other effect.
struct WordComparer {
  const uint64_t* probing;
  const uint64_t* indexed;

  bool equal(int64_t i, uint32_t row) const { return probing[i] == indexed[row]; }
  [[gnu::always_inline]] void prefetch(uint32_t row) const { __builtin_prefetch(indexed + row); }
};

struct RowComparer {
  std::span<const Array> probing;
  std::span<const Array> indexed;

  bool equal(int64_t i, uint32_t row) const {
    for (size_t k = 0; k < probing.size(); ++k) {
      const Array& a = probing[k];
      const Array& b = indexed[k];
      const bool present = a.is_valid(i);
      if (present != b.is_valid(row)) return false;
      if (!present) continue;
      if (a.type == Type::Text ? a.text(i) != b.text(row) : a.at<int64_t>(i) != b.at<int64_t>(row))
        return false;
    }
    return true;
  }

  [[gnu::always_inline]] void prefetch(uint32_t row) const {
    for (const Array& key : indexed) {
      if (!key.dictionary) __builtin_prefetch(key.data<int64_t>() + row);
    }
  }

  [[gnu::always_inline]] void prefetch_text(int64_t i, uint32_t row) const {
    for (size_t k = 0; k < indexed.size(); ++k) {
      if (indexed[k].type != Type::Text) continue;
      const std::string_view text = indexed[k].text(row);
      __builtin_prefetch(text.data());
      __builtin_prefetch(text.data() + text.size());
      __builtin_prefetch(probing[k].text(i).data());
    }
  }
};

template <class Visitor>
auto with_comparer(std::span<const Array> probing, std::span<const Array> indexed,
                   Visitor visitor) {
  const bool one_word = indexed.size() == 1 && indexed[0].type != Type::Text &&
                        !indexed[0].validity && !probing[0].validity;
  if (one_word)
    return visitor(WordComparer{probing[0].data<uint64_t>(), indexed[0].data<uint64_t>()});
  return visitor(RowComparer{probing, indexed});
}

/// Open addressing. A slot is 32 bits of the hash, the salt, above a row.
struct HashSlots {
  uint64_t* slots;
  int64_t count;

  int64_t home(uint64_t hash) const { return (hash >> 32) * count >> 32; }
  int64_t after(int64_t slot) const { return slot + 1 == count ? 0 : slot + 1; }
  static uint64_t entry(uint64_t hash, int64_t row) { return hash << 32 | row; }
  static bool salted_as(uint64_t entry, uint64_t hash) {
    return entry >> 32 == static_cast<uint32_t>(hash);
  }

  /// Calls `visit(i)` for each hash in a range, having prefetched its slot, then its key, then its
  /// text.
  template <class Comparer, class Visit>
  void pipelined(const uint64_t* hashes, int64_t begin, int64_t end, const Comparer& comparer,
                 Visit visit) const {
    const auto likely_row = [=, this](int64_t i) {
      const uint64_t entry = load(slots + home(hashes[i]));
      return salted_as(entry, hashes[i]) && static_cast<uint32_t>(entry) != kNoRow
                 ? static_cast<uint32_t>(entry)
                 : 0;
    };
    int64_t i = begin;
    for (; count * 8 > kCachedBytes && i + 3 * kLookAhead < end; ++i) {
      __builtin_prefetch(slots + home(hashes[i + 3 * kLookAhead]));
      comparer.prefetch(likely_row(i + 2 * kLookAhead));
      if constexpr (std::is_same_v<Comparer, RowComparer>)
        comparer.prefetch_text(i + kLookAhead, likely_row(i + kLookAhead));
      visit(i);
    }
    for (; i < end; ++i) visit(i);
  }
};

}  // namespace sunbear
