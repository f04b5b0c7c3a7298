#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/order/sort.h"
#include "kernels/order/word.h"

namespace sunbear {

/// Spells each row's keys as a sequence of words, so that rows compare as their spellings do.
///
/// Narrow keys share a word. Plain text takes a word for every seven bytes, and encoded text is
/// narrow: it is spelt as its rank in the dictionary.
class Spelling {
 public:
  /// Which word of a row's spelling.
  struct Place {
    size_t level = 0;
    /// Bytes of text that lie before it.
    int64_t depth = 0;
  };

  Spelling(std::span<const SortKey> keys, const Context& context);

  /// The words at `place` of ascending rows whose earlier words are equal.
  void read(Place place, std::span<const Position> rows, Word* out) const;

  /// The first word of each of `count` rows from `first` on.
  Buffer first_words(int64_t first, int64_t count) const;

  /// `place`, moved past any text that all of `rows` share there.
  Place skip_shared(Place place, std::span<const Position> rows, const Context& context) const;

  /// Whether rows with equal words at `place` are certain to be equal.
  bool is_last(Place place) const {
    return place.level + 1 == levels_.size() && !levels_[place.level].text;
  }

  /// What decides between rows that have `word` at `place`. Nothing, if they are equal.
  std::optional<Place> after(Place place, Word word) const;

 private:
  /// Some bits of a word: `((word_of(cell) >> drop) - base) ^ flip`, or `missing`.
  struct Field {
    Array cells;
    int bits;
    int drop = 0;
    Word base = 0;
    Word flip = 0;
    Word missing = 0;
  };

  /// Fields that share one word, most significant first; or one plain text key.
  struct Level {
    std::vector<Field> fields;
    int bits = 0;
    std::optional<SortKey> text;
  };

  void add_float(const SortKey& key);
  void add_integer(const SortKey& key);
  void add_field(Field field);

  std::vector<Level> levels_;
};

}  // namespace sunbear
