// Rows are sorted by the first word of their spelling; those that tie, by the next; and so on.
// A run too large for the cache is first dealt into buckets, which are runs in their turn.
#include "kernels/order/sort.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.h"
#include "kernels/concat.h"
#include "kernels/filter.h"
#include "kernels/gather.h"
#include "kernels/order/radix.h"
#include "kernels/order/spelling.h"
#include "simd/masks.h"

namespace sunbear {
namespace {

using Place = Spelling::Place;

struct EntryBuffers {
  Buffer words;
  Buffer rows;

  explicit EntryBuffers(int64_t count)
      : words(Buffer::of<Word>(count)), rows(Buffer::of<Position>(count)) {}
  Entries entries() const { return {words.as<Word>(), rows.as<Position>()}; }
};

/// Neighbouring entries whose words before `place` are equal, in the order of their rows.
struct Run {
  int64_t first;
  int64_t count;
  Place place;
};

struct Goal {
  /// Entries from here on may be left in any order.
  int64_t limit;
  /// Where to mark equal rows, if that is wanted.
  uint8_t* ties = nullptr;
};

class Sorter {
 public:
  Sorter(const Spelling& spelling, Entries entries, Goal goal, const Context& context)
      : spelling_(spelling), entries_(entries), goal_(goal), context_(context) {}

  /// Sorts a run whose words have been read.
  void sort(Run whole) {
    pending_.push_back(whole);
    while (!pending_.empty()) {
      const Run run = pending_.back();
      pending_.pop_back();
      if (run.count <= kCachedMorsels * context_.chunk_rows)
        sort_small(run);
      else
        sort_large(run, whole.count / (4 * context_.threads));
    }
  }

  /// `run`, from the first word at which its rows may differ, with those words read.
  Run read(Run run) const {
    const Entries entries = entries_ + run.first;
    const std::span<const Position> rows(entries.rows, run.count);
    run.place = spelling_.skip_shared(run.place, rows, context_);
    if (run.count <= context_.chunk_rows) {
      spelling_.read(run.place, rows, entries.words);
      return run;
    }
    parallel_ranges(context_, run.count, context_.chunk_rows, [&](int64_t begin, int64_t end) {
      spelling_.read(run.place, rows.subspan(begin, end - begin), entries.words + begin);
    });
    return run;
  }

 private:
  static constexpr int64_t kCachedMorsels = 4;

  void break_tie(Run tie) {
    const std::optional<Place> next = spelling_.after(tie.place, entries_.words[tie.first]);
    if (next)
      pending_.push_back(read({tie.first, tie.count, *next}));
    else if (goal_.ties)
      std::memset(goal_.ties + tie.first + 1, 1, tie.count - 1);
  }

  bool ties_matter(Place place) const { return goal_.ties || !spelling_.is_last(place); }

  void sort_small(Run run) {
    if (run.count > scratch_size_) scratch_.emplace(scratch_size_ = run.count);
    sort_in_cache(entries_ + run.first, run.count, scratch_->entries());
    if (!ties_matter(run.place)) return;
    const Word* words = entries_.words;
    const int64_t end = run.first + run.count;
    for (int64_t first = run.first, i; first < std::min(end, goal_.limit); first = i) {
      for (i = first + 1; i < end && words[i] == words[first];) ++i;
      if (i - first > 1) break_tie({first, i - first, run.place});
    }
  }

  /// A bucket of more than `share` entries gets all the threads, and any other gets one.
  void sort_large(Run run, int64_t share) {
    const Entries entries = entries_ + run.first;
    const Extent extent = extent_of(entries.words, run.count);
    if (extent.min == extent.max) return break_tie(run);
    if (extent.sorted && !ties_matter(run.place)) return;

    const std::vector<Position> starts = deal_in_place(entries, run.count, extent);
    std::vector<Run> tasks;
    for (size_t b = 0; b + 1 < starts.size() && run.first + starts[b] < goal_.limit; ++b) {
      const Run bucket{run.first + starts[b], starts[b + 1] - starts[b], run.place};
      const bool large = bucket.count > std::max(share, kCachedMorsels * context_.chunk_rows);
      if (bucket.count > 1) (large ? pending_ : tasks).push_back(bucket);
    }
    const Context serial = context_.serial();
    parallel_for(context_, tasks.size(),
                 [&](int64_t i) { Sorter(spelling_, entries_, goal_, serial).sort(tasks[i]); });
  }

  Extent extent_of(const Word* words, int64_t count) const {
    std::vector<Extent> parts(divide_up(count, context_.chunk_rows));
    parallel_ranges(context_, count, context_.chunk_rows, [&](int64_t begin, int64_t end) {
      parts[begin / context_.chunk_rows] = Extent::of(words + begin, end - begin);
    });
    return std::accumulate(parts.begin(), parts.end(), Extent{}, std::mem_fn(&Extent::then));
  }

  std::vector<Position> deal_in_place(Entries entries, int64_t count, Extent extent) const {
    const EntryBuffers buffers(count);
    const Entries copy = buffers.entries();
    parallel_ranges(context_, count, context_.chunk_rows, [&](int64_t begin, int64_t end) {
      std::copy(entries.words + begin, entries.words + end, copy.words + begin);
      std::copy(entries.rows + begin, entries.rows + end, copy.rows + begin);
    });
    return deal(copy, count, extent, entries, context_);
  }

  const Spelling& spelling_;
  const Entries entries_;
  const Goal goal_;
  const Context& context_;
  std::vector<Run> pending_;
  std::optional<EntryBuffers> scratch_;
  int64_t scratch_size_ = 0;
};

Array all_rows(int64_t count, const Context& context) {
  const Array rows = Array::of<Position>(count);
  parallel_ranges(context, count, context.chunk_rows, [&](int64_t begin, int64_t end) {
    std::iota(rows.data<Position>() + begin, rows.data<Position>() + end, begin);
  });
  return rows;
}

/// Ascending rows, among which are the first `limit` in order: those whose first word is within a
/// bound that a sample suggests. All the rows, in the rare case that the sample misled.
Array contenders(const Spelling& spelling, int64_t count, int64_t limit, const Context& context) {
  const int64_t size = context.chunk_rows;
  const int64_t samples = std::min<int64_t>(count / 8, 8192);
  const double expected = static_cast<double>(limit) * samples / count;
  const int64_t rank = static_cast<int64_t>(expected + 4 * std::sqrt(expected)) + 4;
  if (count <= size || rank >= samples / 2) return all_rows(count, context);

  const Array sample =
      positions_of(samples, [&](int64_t i) { return sample_place(i, samples, count); });
  std::vector<Word> sampled(samples);
  spelling.read({}, positions_in(sample), sampled.data());
  std::ranges::nth_element(sampled, sampled.begin() + rank);

  std::vector<Array> parts(divide_up(count, size));
  parallel_ranges(context, count, size, [&, bound = sampled[rank]](int64_t begin, int64_t end) {
    const Buffer words = spelling.first_words(begin, end - begin);
    const Buffer within = simd::bitmap_of(
        end - begin, [in = words.as<Word>(), bound](int64_t i) { return in[i] <= bound; });
    const Array kept = Selection(Array::of_bits(within, end - begin)).positions();
    parts[begin / size] =
        positions_of(kept.length, [&](int64_t i) { return begin + kept.at<Position>(i); });
  });
  const Array rows = concat(Type::Int32, parts, context);
  return rows.length >= limit ? rows : all_rows(count, context);
}

void sort_in_place(const Array& rows, const Spelling& spelling, Goal goal, const Context& context) {
  if (rows.length == 0) return;
  const Buffer words = Buffer::of<Word>(rows.length);
  Sorter sorter(spelling, {words.as<Word>(), rows.data<Position>()}, goal, context);
  sorter.sort(sorter.read({0, rows.length, {}}));
}

}  // namespace

Array sort_rows(std::span<const SortKey> keys, const Context& context, int64_t limit) {
  const int64_t count = keys[0].cells.length;
  check_addressable(count);
  limit = std::min(limit, count);
  const Spelling spelling(keys, context);
  const Array rows = contenders(spelling, count, limit, context);
  sort_in_place(rows, spelling, {limit}, context);
  return rows.slice(0, limit);
}

Ordering sort_with_ties(std::span<const SortKey> keys, const Context& context) {
  const int64_t count = keys[0].cells.length;
  check_addressable(count);
  const Ordering ordering{all_rows(count, context), Buffer::filled(count, 0)};
  sort_in_place(ordering.rows, Spelling(keys, context), {count, ordering.ties.as<uint8_t>()},
                context);
  return ordering;
}

}  // namespace sunbear
