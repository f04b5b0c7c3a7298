// One pass finds each group's least few words, in a heap. A second marks the rows that are within
// their group's greatest.
#include "kernels/order/leaders.h"

#include <vector>

#include "core/parallel.h"
#include "kernels/concat.h"
#include "kernels/functions/cast.h"
#include "kernels/gather.h"
#include "kernels/keys/groups.h"
#include "kernels/keys/packer.h"
#include "kernels/order/spelling.h"
#include "simd/masks.h"

namespace sunbear {
namespace {

/// A task sees this many rows for each word that it keeps, which pays for merging them.
constexpr int64_t kRowsPerWord = 4;

/// A small number for each group: its packed keys if they allow that, which saves hashing them.
class Slots {
 public:
  Slots(std::span<const Column> keys, int64_t most, const Context& context) : keys_(keys) {
    std::vector<Bounds> bounds;
    for (const Column& key : keys) {
      if (key.bounds()) bounds.push_back(*key.bounds());
    }
    if (bounds.size() == keys.size()) packer_ = KeyPacker::over(bounds);
    if (packer_ && packer_->size() <= static_cast<uint64_t>(most)) return;
    packer_.reset();
    std::vector<Array> cells;
    for (const Column& key : keys) cells.push_back(contiguous(key, context));
    groups_ = group_rows(cells, context);
  }

  int64_t count() const { return packer_ ? packer_->size() : groups_.count(); }

  Array of_rows(RowRange piece) const {
    if (!packer_) return groups_.ids.slice(piece.first, piece.count);
    std::vector<Array> cells;
    for (const Column& key : keys_) cells.push_back(piece_of(key, piece));
    const Array slots = Array::of<Position>(piece.count);
    packer_->pack(cells, 0, piece.count, slots.data<uint32_t>());
    return slots;
  }

 private:
  std::span<const Column> keys_;
  std::optional<KeyPacker> packer_;
  Groups groups_;
};

/// A sort key that is read where it lies, a piece at a time.
struct Key {
  const Column& column;
  bool descending;
  bool missing_first;

  /// Floats and plain text are spelt alike in every piece. Rounding to a float only adds ties.
  Buffer words(RowRange piece, const Context& context) const {
    const Array cells = piece_of(column, piece);
    const SortKey key{cells.type == Type::Text ? decoded(cells) : cast(cells, Type::Float64),
                      descending, missing_first};
    return Spelling({&key, 1}, context).first_words(0, piece.count);
  }
};

/// Keeps the least `size` words in `heap`, whose first is the greatest of them.
inline void offer(Word* heap, int64_t size, Word word) {
  // A few are kept in descending order, with no branch: every thread's heaps start empty, and in
  // small groups whether a word enters is a toss-up.
  if (size <= 4) {
    for (int64_t i = 0; i < size - 1; ++i) heap[i] = std::min(heap[i], std::max(word, heap[i + 1]));
    heap[size - 1] = std::min(heap[size - 1], word);
    return;
  }
  if (word >= heap[0]) return;
  int64_t at = 0;
  for (int64_t child = 1; child < size; child = 2 * at + 1) {
    child += child + 1 < size && heap[child + 1] > heap[child];
    if (heap[child] <= word) break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = word;
}

/// For each slot, the `count`th least of its rows' words.
Buffer thresholds(const Slots& slots, const Key& key, std::span<const RowRange> pieces,
                  int64_t count, const Context& context) {
  const int64_t kept = slots.count() * count;
  const int64_t tasks = std::min<int64_t>(
      {key.column.rows() / (kRowsPerWord * kept), std::ssize(pieces), context.threads});
  std::vector<Buffer> heaps(tasks);
  std::atomic<size_t> next{0};
  parallel_for(context, tasks, [&, count](int64_t task) {
    Word* heap = (heaps[task] = Buffer::filled(kept * sizeof(Word), 0xff)).as<Word>();
    for (size_t p; (p = next++) < pieces.size(); context.check_cancelled()) {
      const Array ids = slots.of_rows(pieces[p]);
      const Buffer words = key.words(pieces[p], context);
      const Word* word = words.as<Word>();
      for (const Position id : positions_in(ids)) offer(heap + id * count, count, *word++);
    }
  });

  const Buffer limits = Buffer::of<Word>(slots.count());
  const int64_t grain = divide_up(context.chunk_rows, count);
  parallel_ranges(context, slots.count(), grain, [&](int64_t begin, int64_t end) {
    for (int64_t slot = begin; slot < end; ++slot) {
      Word* heap = heaps[0].as<Word>() + slot * count;
      for (int64_t task = 1; task < tasks; ++task) {
        const Word* other = heaps[task].as<Word>() + slot * count;
        for (int64_t i = 0; i < count; ++i) offer(heap, count, other[i]);
      }
      limits.as<Word>()[slot] = heap[0];
    }
  });
  return limits;
}

}  // namespace

Array mark_leaders(std::span<const Column> columns, bool descending, bool missing_first,
                   int64_t count, const Context& context) {
  const Key key{columns.back(), descending, missing_first};
  const int64_t rows = key.column.rows();
  check_addressable(rows);
  const auto everywhere = [=](bool mark) { return Array::of_bits(bits::filled(rows, mark), rows); };
  if (count == 0) return everywhere(false);
  const int64_t most_slots = rows / kRowsPerWord / count;
  if (most_slots == 0) return everywhere(true);
  const Slots slots(columns.first(columns.size() - 1), most_slots, context);
  if (slots.count() > most_slots) return everywhere(true);

  const std::vector<RowRange> pieces = cut_at_chunks(columns, {0, rows}, context.chunk_rows);
  const Buffer limits = thresholds(slots, key, pieces, count, context);
  const Array marks = everywhere(false);
  parallel_for(context, pieces.size(), [&](int64_t p) {
    const Array ids = slots.of_rows(pieces[p]);
    const Buffer words = key.words(pieces[p], context);
    const Buffer within = simd::bitmap_of(
        ids.length, [id = ids.data<Position>(), word = words.as<Word>(),
                     limit = limits.as<Word>()](int64_t i) { return word[i] <= limit[id[i]]; });
    bits::merge_into(marks.data<uint64_t>(), pieces[p].first, within.as<uint8_t>(), ids.length);
  });
  return marks;
}

}  // namespace sunbear
