#pragma once

#include "cuda/column.h"

namespace sunbear::gpu {

struct Direction {
  bool descending = false;
  bool missing_first = false;
};

/// Some bits of a word: a key's distance from its least value, or only whether it is missing.
struct Digit {
  Cells cells;
  uint64_t least;
  uint64_t span;
  /// What a missing cell is written as, and what is added to the others.
  uint64_t if_missing;
  uint64_t offset;
  int key;
  int shift;
  bool descending;
  bool only_presence;
  bool any_missing;
};

/// One word of each row's keys.
struct Word {
  Span<Digit> digits;

  /// Clears `within` for keys that no row had when they were measured.
  ON_DEVICE uint64_t at(int64_t row, bool& within) const {
    uint64_t word = 0;
    for (int d = 0; d < digits.size(); ++d) {
      const Digit& digit = digits[d];
      const Cell cell = digit.cells[row];
      const uint64_t distance = cell.key(digit.cells.type) - digit.least;
      within &= cell.present ? distance <= digit.span : digit.any_missing;
      const uint64_t value = digit.only_presence ? 0
                             : digit.descending  ? digit.span - distance
                                                 : distance;
      word |= (cell.present ? value + digit.offset : digit.if_missing) << digit.shift;
    }
    return word;
  }

  ON_DEVICE uint64_t operator[](int64_t row) const {
    bool within = true;
    return at(row, within);
  }
};

/// Keys as few unsigned words, which are equal and compare as the keys do. Each key takes only the
/// bits that its range needs.
class Packing {
 public:
  /// Measures the keys, and so waits for the device. There is at least one, all of one length.
  explicit Packing(Columns keys, std::span<const Direction> order = {});

  /// The most significant is first.
  int words() const { return static_cast<int>(words_.size()); }
  int bits(int word) const { return words_[word].bits; }

  /// The digits of a `Word` that reads `keys`, which have the types of those that were measured.
  Vector<Digit> digits(int word, Columns keys) const;

 private:
  struct Layout {
    std::vector<Digit> digits;
    int bits = 0;
  };

  void append(Digit digit, int bits);

  std::vector<Type> types_;
  std::vector<Layout> words_{1};
};

/// The row numbers that put `keys` in order. Stable.
Vector<int32_t> sort_rows(Columns keys, std::span<const Direction> order = {});

}  // namespace sunbear::gpu
