#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/array.h"

namespace sunbear {

/// Packs several integer or boolean keys into one word: a number with one digit for each key.
///
/// A key's digit is 0 if it is missing, then one for each value within its bounds, and a last one
/// for all values outside them. So any input gives a word below `size()`.
class KeyPacker {
 public:
  /// Nothing if the words would not fit 64 bits.
  static std::optional<KeyPacker> over(std::span<const Bounds> bounds);

  uint64_t size() const { return size_; }

  /// How many words there are for keys that are present and within their bounds.
  uint64_t combinations() const { return combinations_; }

  /// The words of `count` rows from `first` on. `Word` is uint64_t, or uint32_t if `size()` fits.
  template <class Word>
  void pack(std::span<const Array> keys, int64_t first, int64_t count, Word* out) const;

  /// The values, as `type`, that one key has in `words`.
  Array unpack(size_t key, Type type, std::span<const Position> words) const;

 private:
  struct Digit {
    int64_t min;
    uint64_t values;
    uint64_t stride;
  };

  std::vector<Digit> digits_;
  uint64_t size_ = 1;
  uint64_t combinations_ = 1;
};

}  // namespace sunbear
