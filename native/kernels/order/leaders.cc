// One pass finds each group's least few words, in a heap. A second marks the rows that are within
// their group's greatest.
#include "kernels/order/leaders.h"

#include <vector>

#include "core/parallel.h"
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
  Slots(std::span<const Array> keys, int64_t most, const Context& context) : keys_(keys) {
    std::vector<Bounds> bounds;
    for (const Array& key : keys) {
      if (key.bounds) bounds.push_back(*key.bounds);
    }
    if (bounds.size() == keys.size()) packer_ = KeyPacker::over(bounds);
    if (packer_ && packer_->size() > static_cast<uint64_t>(most)) packer_.reset();
    if (!packer_) groups_ = group_rows(keys, context);
  }

  int64_t count() const { return packer_ ? packer_->size() : groups_.count(); }

  Array of_rows(int64_t first, int64_t count) const {
    if (!packer_) return groups_.ids.slice(first, count);
    const Array slots = Array::of<Position>(count);
    packer_->pack(keys_, first, count, slots.data<uint32_t>());
    return slots;
  }

 private:
  std::span<const Array> keys_;
  std::optional<KeyPacker> packer_;
  Groups groups_;
};

/// Keeps the least `size` words in `heap`, whose first is the greatest of them.
void offer(Word* heap, int64_t size, Word word) {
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

/// For each slot, the `count`th least of its rows' first words.
Buffer thresholds(const Slots& slots, const Spelling& spelling, int64_t rows, int64_t count,
                  const Context& context) {
  const int64_t kept = slots.count() * count;
  const int64_t morsels = divide_up(rows, context.chunk_rows);
  const int64_t tasks = std::min({rows / (kRowsPerWord * kept), morsels, int64_t{context.threads}});
  std::vector<Buffer> heaps(tasks);
  std::atomic<int64_t> next{0};
  parallel_for(context, tasks, [&](int64_t task) {
    Word* heap = (heaps[task] = Buffer::filled(kept * sizeof(Word), 0xff)).as<Word>();
    for (int64_t first; (first = next.fetch_add(context.chunk_rows)) < rows;) {
      const int64_t size = std::min(context.chunk_rows, rows - first);
      const Array ids = slots.of_rows(first, size);
      const Buffer words = spelling.first_words(first, size);
      const Position* id = ids.data<Position>();
      const Word* word = words.as<Word>();
      for (int64_t i = 0; i < size; ++i) offer(heap + id[i] * count, count, word[i]);
      context.check_cancelled();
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

Array mark_leaders(std::span<const Array> groups, std::span<const SortKey> keys, int64_t count,
                   const Context& context) {
  const int64_t rows = keys[0].cells.length;
  check_addressable(rows);
  const auto everywhere = [=](bool mark) { return Array::of_bits(bits::filled(rows, mark), rows); };
  if (count == 0) return everywhere(false);
  const int64_t most_slots = rows / kRowsPerWord / count;
  if (most_slots == 0) return everywhere(true);
  const Slots slots(groups, most_slots, context);
  if (slots.count() > most_slots) return everywhere(true);

  const Spelling spelling(keys, context);
  const Buffer limits = thresholds(slots, spelling, rows, count, context);
  const Array marks = everywhere(false);
  parallel_ranges(context, rows, context.chunk_rows, [&](int64_t begin, int64_t end) {
    const Array ids = slots.of_rows(begin, end - begin);
    const Buffer words = spelling.first_words(begin, end - begin);
    const Buffer within = simd::bitmap_of(
        end - begin, [id = ids.data<Position>(), word = words.as<Word>(),
                      limit = limits.as<Word>()](int64_t i) { return word[i] <= limit[id[i]]; });
    bits::merge_into(marks.data<uint64_t>(), begin, within.as<uint8_t>(), end - begin);
  });
  return marks;
}

}  // namespace sunbear
