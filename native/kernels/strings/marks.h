#pragma once

#include <string_view>

#include "kernels/strings/tables.h"
#include "simd/masks.h"

/// Cells are too short for SIMD one by one. So all their bytes are scanned at once, for a bitmap of
/// the places of interest, and each cell then reads only its bits.
namespace sunbear::strings {

/// A bit for each of some bytes. A search that finds nothing gives null.
class Marks {
 public:
  /// Marks the first `count` bytes where `test(address)` holds. It is also tried on up to 63 more.
  template <class Test>
  Marks(std::string_view bytes, int64_t count, Test test)
      : start_(bytes.data()), count_(count), bits_(bits::allocate(count)) {
    simd::vectorized([=, start = start_, out = bits_.as<uint64_t>()](auto) {
      for (int64_t w = 0; w < bits::words(count); ++w) {
        alignas(64) uint8_t flags[64];
        for (int i = 0; i < 64; ++i) flags[i] = test(start + 64 * w + i);
        out[w] = simd::pack_flags(flags);
      }
    });
  }

  int64_t count() const { return bits::count_set(bits_.as<uint8_t>(), count_); }
  void set(const char* at) { bits::set(bits_.as<uint8_t>(), at - start_); }

  /// The first byte from `from` up to `end` whose mark is `kMarked`.
  template <bool kMarked = true>
  const char* first(const char* from, const char* end) const {
    for (; from < end; from += kWindow) {
      const uint64_t marks = (kMarked ? window(from) : ~window(from)) & bits::lowest(kWindow);
      if (marks == 0) continue;
      from += std::countr_zero(marks);
      return from < end ? from : nullptr;
    }
    return nullptr;
  }

  /// The last such byte.
  template <bool kMarked = true>
  const char* last(const char* from, const char* end) const {
    while (from < end) {
      const int64_t size = std::min<int64_t>(kWindow, end - from);
      end -= size;
      const uint64_t marks = (kMarked ? window(end) : ~window(end)) & bits::lowest(size);
      if (marks != 0) return end + std::bit_width(marks) - 1;
    }
    return nullptr;
  }

 private:
  /// The bits that one load gives, wherever it starts.
  static constexpr int kWindow = 56;

  uint64_t window(const char* at) const {
    const size_t bit = at - start_;
    return bits::word(bits_.as<uint8_t>() + bit / 8, 0) >> bit % 8;
  }

  const char* start_;
  int64_t count_;
  Buffer bits_;
};

/// The first byte of each character outside ASCII.
Marks wide_characters(std::string_view bytes);

/// Each byte of a space. `wide` has the spaces outside ASCII.
Marks spaces_in(std::string_view bytes, const CodePointSet& wide);

/// Finds a needle, which is not empty, in parts of some padded bytes.
class Finder {
 public:
  Finder(std::string_view bytes, std::string_view needle);

  size_t size() const { return needle_.size(); }
  /// No fewer than the occurrences.
  int64_t most() const { return candidates_.count(); }

  /// The first occurrence that lies from `from` up to `end`, or null.
  const char* first(const char* from, const char* end) const {
    if (static_cast<size_t>(end - from) < size()) return nullptr;
    for (; (from = candidates_.first(from, end - size() + 1)); ++from) {
      if (is_at(from)) return from;
      if (size() > kLong) return first_of_long(from, end);
    }
    return nullptr;
  }

  const char* last(const char* from, const char* end) const {
    if (static_cast<size_t>(end - from) < size()) return nullptr;
    for (end -= size() - 1; (end = candidates_.last(from, end));) {
      if (is_at(end)) return end;
    }
    return nullptr;
  }

 private:
  /// Trying every candidate for a longer needle could take quadratic time.
  static constexpr size_t kLong = 64;

  bool is_at(const char* at) const {
    return size() <= 3 || std::memcmp(at, needle_.data(), size()) == 0;
  }
  const char* first_of_long(const char* from, const char* end) const;

  std::string_view needle_;
  /// Where the needle's first, middle and last bytes are.
  Marks candidates_;
};

}  // namespace sunbear::strings
