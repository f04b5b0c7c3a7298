#include <bit>

#include "cuda/algorithms.h"
#include "cuda/launch.h"
#include "cuda/packing.h"

namespace sunbear::gpu {
namespace {

/// Enough to keep a GPU's memory busy. Each folds its own rows, and only then meets the others.
constexpr int64_t kThreads = 1 << 18;

/// Lowers three words: to the least key, to the complement of the greatest, and to 0 if any cell is
/// missing.
void measure(const Column& key, Span<uint64_t> extent) {
  const Cells cells = key.cells();
  const int64_t rows = key.length, threads = std::min(kThreads, (rows + 3) / 4);
  launch(threads, [=] ON_DEVICE(int64_t thread) {
    uint64_t least = UINT64_MAX, greatest = 0;
    bool all_present = true;
    for (int64_t row = thread; row < rows; row += threads) {
      const Cell cell = cells[row];
      const uint64_t word = cell.key(cells.type);
      if (cell.present && word < least) least = word;
      if (cell.present && word > greatest) greatest = word;
      all_present &= cell.present;
    }
    atomic_min(extent[0], least);
    atomic_min(extent[1], ~greatest);
    if (!all_present) atomic_min(extent[2], uint64_t{0});
  });
}

template <class Key>
void sort_by_word(const Vector<Digit>& digits, const Vector<int32_t>& rows) {
  const Vector<Key> keys(rows.size());
  const Word word{digits.span()};
  const Span<Key> out = keys.span();
  const Span<int32_t> order = rows.span();
  launch(rows.size(), [=] ON_DEVICE(int64_t i) { out[i] = static_cast<Key>(word[order[i]]); });
  sort_by(keys, rows);
}

}  // namespace

Packing::Packing(Columns keys, std::span<const Direction> order) {
  expect(!keys.empty() && (order.empty() || order.size() == keys.size()), "keys");
  const auto extents = Vector<uint64_t>::filled(3 * keys.size(), 0xff);
  for (size_t k = 0; k < keys.size(); ++k) {
    expect(keys[k].length == keys[0].length, "keys of one length");
    require(keys[k].type != Type::Text || (keys[k].distinct && order.empty()));
    types_.push_back(keys[k].type);
    measure(keys[k], extents.slice(3 * k, 3).span());
  }
  const std::vector<uint64_t> found = extents.fetch();
  for (int k = 0; k < std::ssize(keys); ++k) {
    const Direction way = order.empty() ? Direction{} : order[k];
    const uint64_t least = found[3 * k], greatest = ~found[3 * k + 1];
    Digit digit{.least = least,
                .span = least <= greatest ? greatest - least : 0,
                .key = k,
                .descending = way.descending,
                .any_missing = found[3 * k + 2] == 0};
    uint64_t most = digit.span;
    if (digit.any_missing && most == UINT64_MAX) {
      Digit presence = digit;
      presence.only_presence = true;
      presence.offset = way.missing_first;
      presence.if_missing = !way.missing_first;
      append(presence, 1);
    } else if (digit.any_missing) {
      ++most;
      digit.offset = way.missing_first;
      digit.if_missing = way.missing_first ? 0 : most;
    }
    append(digit, std::max<int>(1, std::bit_width(most)));
  }
}

void Packing::append(Digit digit, int bits) {
  if (words_.back().bits + bits > 64) words_.emplace_back();
  Layout& word = words_.back();
  for (Digit& earlier : word.digits) earlier.shift += bits;
  word.digits.push_back(digit);
  word.bits += bits;
}

Vector<Digit> Packing::digits(int word, Columns keys) const {
  expect(keys.size() == types_.size(), "the table's keys");
  std::vector<Digit> digits = words_[word].digits;
  for (Digit& digit : digits) {
    const Column& key = keys[digit.key];
    expect(key.type == types_[digit.key] && key.length == keys[0].length, "the table's keys");
    digit.cells = key.cells();
  }
  return Vector<Digit>(digits);
}

Vector<int32_t> sort_rows(Columns keys, std::span<const Direction> order) {
  const Packing packing(keys, order);
  const Vector<int32_t> rows = row_numbers(keys[0].length);
  for (int word = packing.words(); word-- > 0;) {
    if (packing.bits(word) <= 32)
      sort_by_word<uint32_t>(packing.digits(word, keys), rows);
    else
      sort_by_word<uint64_t>(packing.digits(word, keys), rows);
  }
  return rows;
}

}  // namespace sunbear::gpu
