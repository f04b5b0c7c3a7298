#include "kernels/keys/key_index.h"

#include <mutex>

#include "core/parallel.h"
#include "kernels/functions/cast.h"
#include "kernels/gather.h"
#include "kernels/keys/hash.h"
#include "kernels/keys/slots.h"
#include "simd/masks.h"

namespace sunbear {
namespace {

std::vector<Array> all_as_integers(std::span<const Array> keys) {
  std::vector<Array> integers;
  for (const Array& key : keys) {
    expect(key.length == keys[0].length, "keys of one length");
    integers.push_back(as_integers(key));
  }
  return integers;
}

Array widened(const Array& key, const Context& context) {
  Array wide = Array::of<int64_t>(key.length);
  parallel_ranges(context, key.length, 16 * context.chunk_rows, [&](int64_t begin, int64_t end) {
    std::copy(key.data<int32_t>() + begin, key.data<int32_t>() + end, wide.data<int64_t>() + begin);
  });
  wide.set_validity(key.validity);
  return wide;
}

std::optional<KeyPacker> packer_for(std::span<const Array> keys) {
  std::vector<Bounds> bounds;
  for (const Array& key : keys) {
    if (key.type == Type::Text) return {};
    bounds.push_back(*sealed(key).bounds);
  }
  return KeyPacker::over(bounds);
}

Buffer empty_slots(int64_t bytes, const Context& context) {
  Buffer slots = Buffer::allocate(bytes);
  parallel_ranges(context, bytes, 1 << 20, [&](int64_t begin, int64_t end) {
    std::memset(slots.as<char>() + begin, 0xff, end - begin);
  });
  return slots;
}

}  // namespace

KeyIndex::KeyIndex(std::span<const Array> keys, const Context& context)
    : constant_hash_(context.constant_hash) {
  expect(!keys.empty(), "a key");
  const int64_t rows = keys[0].length;
  check_addressable(rows);
  for (const Array& key : keys) types_.push_back(key.type);
  const std::vector<Array> integers = all_as_integers(keys);
  has_missing_ = std::ranges::any_of(integers, [](const Array& key) { return key.nulls > 0; });
  packer_ = packer_for(integers);
  direct_ = packer_ && !constant_hash_ &&
            packer_->size() <=
                static_cast<uint64_t>(std::clamp(4 * rows, 2 * context.chunk_rows, kMaxPosition));
  earlier_ = Array::of<Position>(rows);
  if (direct_) {
    build_direct(integers, context);
  } else {
    keys_ = comparable(integers, context);
    build_hashed(context);
  }
}

std::vector<Array> KeyIndex::comparable(std::span<const Array> keys, const Context& context) const {
  std::vector<Array> result;
  if (packer_ && (keys.size() > 1 || has_missing_)) {
    const Array& words = result.emplace_back(Array::of<uint64_t>(keys[0].length));
    parallel_ranges(context, words.length, context.chunk_rows, [&](int64_t begin, int64_t end) {
      packer_->pack(keys, begin, end - begin, words.data<uint64_t>() + begin);
    });
  } else {
    for (const Array& key : keys)
      result.push_back(key.type == Type::Int32 ? widened(key, context) : key);
  }
  return result;
}

void KeyIndex::hash(std::span<const Array> keys, int64_t first, int64_t count,
                    uint64_t* out) const {
  if (constant_hash_)
    std::fill_n(out, count, 0);
  else
    hash_rows(keys, first, count, out);
}

void KeyIndex::build_direct(std::span<const Array> keys, const Context& context) {
  slot_count_ = packer_->size();
  slots_ = empty_slots(slot_count_ * sizeof(uint32_t), context);
  parallel_ranges(context, earlier_.length, context.chunk_rows, [&](int64_t begin, int64_t end) {
    const int64_t count = end - begin;
    const Buffer scratch = Buffer::of<uint32_t>(count);
    uint32_t* words = scratch.as<uint32_t>();
    packer_->pack(keys, begin, count, words);
    uint32_t* slots = slots_.as<uint32_t>();
    Position* earlier = earlier_.data<Position>();
    for (int64_t i = 0; i < count; ++i) {
      __builtin_prefetch(slots + words[std::min(i + 2 * kLookAhead, count - 1)]);
      const uint32_t row = begin + i;
      uint32_t seen = load(slots + words[i]);
      while (row < seen && !claim(slots + words[i], seen, row, earlier)) {
      }
      if (seen < row) earlier[row] = seen;
    }
  });
}

void KeyIndex::build_hashed(const Context& context) {
  const int64_t rows = earlier_.length;
  const bool worth_counting = rows > 2 * context.chunk_rows;
  const Buffer scratch = Buffer::of<uint64_t>(rows);
  uint64_t* hashes = scratch.as<uint64_t>();
  DistinctCounter distinct;
  std::mutex mutex;
  parallel_ranges(context, rows, 4 * context.chunk_rows, [&](int64_t begin, int64_t end) {
    hash(keys_, begin, end - begin, hashes + begin);
    if (!worth_counting) return;
    DistinctCounter part;
    part.add(hashes + begin, end - begin);
    const std::lock_guard lock(mutex);
    distinct.merge(part);
  });
  if (!worth_counting || !fill_hashed(hashes, distinct.estimate(), context))
    fill_hashed(hashes, rows, context);
}

bool KeyIndex::fill_hashed(const uint64_t* hashes, double expected, const Context& context) {
  // A table that fits the cache is kept sparse, since each extra probe is a mispredicted branch.
  const double wanted = std::max(2 * expected, std::min(8 * expected, kCachedBytes / 16.0));
  slot_count_ = std::clamp<int64_t>(wanted, 16, kNoRow);
  slots_ = empty_slots(slot_count_ * sizeof(uint64_t), context);
  const HashSlots table{slots_.as<uint64_t>(), slot_count_};
  const int64_t patience =
      expected >= earlier_.length ? slot_count_ : std::min<int64_t>(1024, slot_count_ / 2);
  std::atomic<bool> crowded{false};
  with_comparer(keys_, keys_, [&](const auto comparer) {
    parallel_ranges(context, earlier_.length, context.chunk_rows, [&](int64_t begin, int64_t end) {
      if (crowded) return;
      table.pipelined(hashes, begin, end, comparer,
                      [=, &crowded, earlier = earlier_.data<Position>()](int64_t row) {
                        int64_t slot = table.home(hashes[row]);
                        uint64_t seen = load(table.slots + slot);
                        for (int64_t probes = 0; probes < patience;) {
                          const uint32_t holder = seen;
                          if (holder != kNoRow && !(HashSlots::salted_as(seen, hashes[row]) &&
                                                    comparer.equal(row, holder))) {
                            slot = table.after(slot);
                            seen = load(table.slots + slot);
                            ++probes;
                          } else if (holder < row) {
                            earlier[row] = holder;
                            return;
                          } else if (claim(table.slots + slot, seen,
                                           HashSlots::entry(hashes[row], row), earlier)) {
                            return;
                          }
                        }
                        crowded = true;
                      });
    });
  });
  return !crowded;
}

Array KeyIndex::find(std::span<const Array> keys) const {
  expect(std::ranges::equal(keys, types_, {}, &Array::type), "keys of the index's types");
  std::vector<Array> integers = all_as_integers(keys);
  // If no indexed key is missing, a missing one cannot match, whatever its cell holds.
  Array complete{.length = keys[0].length};
  for (Array& key : integers) {
    if (has_missing_) break;
    complete.validity = both_valid(complete, key);
    key.set_validity({});
  }

  const Array& first = integers[0];
  const bool by_entry = keys.size() == 1 && first.dictionary && !first.validity &&
                        first.dictionary->length < first.length;
  Array rows = by_entry ? take(first_rows({first.dictionary.get(), 1}), positions_in(first))
                        : first_rows(integers);
  Position* found = rows.data<Position>();
  rows.validity = simd::bitmap_of(rows.length, [=](int64_t i) { return found[i] >= 0; });
  rows.set_validity(both_valid(rows, complete));
  // A gather then finds every position in range, and need not look at which are missing.
  if (rows.validity)
    simd::generate(found, rows.length, [=](int64_t i) { return std::max(found[i], 0); });
  return rows;
}

Array KeyIndex::first_rows(std::span<const Array> integers) const {
  const int64_t count = integers[0].length;
  Array rows = Array::of<Position>(count);
  if (direct_) {
    packer_->pack(integers, 0, count, rows.data<uint32_t>());
    rows = take({.type = Type::Int32, .length = slot_count_, .values = slots_}, positions_in(rows));
  } else {
    const std::vector<Array> probing = comparable(integers, Context{});
    const Buffer scratch = Buffer::of<uint64_t>(count);
    uint64_t* hashes = scratch.as<uint64_t>();
    hash(probing, 0, count, hashes);
    const HashSlots table{slots_.as<uint64_t>(), slot_count_};
    with_comparer(probing, keys_, [&](const auto comparer) {
      table.pipelined(hashes, 0, count, comparer, [=, out = rows.data<uint32_t>()](int64_t i) {
        out[i] = kNoRow;
        for (int64_t slot = table.home(hashes[i]), left = table.count; left-- > 0;
             slot = table.after(slot)) {
          const uint32_t holder = table.slots[slot];
          if (holder == kNoRow) return;
          if (HashSlots::salted_as(table.slots[slot], hashes[i]) && comparer.equal(i, holder)) {
            out[i] = holder;
            return;
          }
        }
      });
    });
  }
  return rows;
}

bool KeyIndex::unique(const Context& context) const {
  std::atomic<bool> repeats{false};
  parallel_ranges(context, earlier_.length, 16 * context.chunk_rows,
                  [&](int64_t begin, int64_t end) {
                    const auto is_first = [=, earlier = earlier_.data<Position>()](int64_t i) {
                      return earlier[begin + i] == static_cast<Position>(begin + i);
                    };
                    if (!simd::all_of<Position>(end - begin, is_first)) repeats = true;
                  });
  return !repeats;
}

}  // namespace sunbear
