// Each text key is first numbered by itself, so a row's keys are always a tuple of words.
#include "kernels/keys/numbering.h"

#include <vector>

#include "kernels/functions/cast.h"
#include "kernels/gather.h"
#include "kernels/keys/hash.h"
#include "kernels/keys/id_table.h"

namespace sunbear {
namespace {

Buffer hashes_of(std::span<const Array> keys, bool constant) {
  const int64_t rows = keys[0].length;
  if (constant) return Buffer::filled(rows * sizeof(uint64_t), 0);
  Buffer hashes = Buffer::of<uint64_t>(rows);
  hash_rows(keys, 0, rows, hashes.as<uint64_t>());
  return hashes;
}

/// Equal numbers for equal text, whatever its encoding.
class TextIds {
 public:
  explicit TextIds(bool constant_hash) : constant_hash_(constant_hash) {}

  int64_t count() const { return table_.count(); }

  /// Int32, and missing where the text is.
  Array of(const Array& text) {
    // Past this, clearing a note for each entry would take longer than hashing the cells.
    const bool by_entry = text.dictionary && (text.dictionary == dictionary_ ||
                                              text.dictionary->length <= 64 * text.length);
    Array ids = by_entry ? of_encoded(text) : of_plain(decoded(text));
    ids.set_validity(text.validity);
    return ids;
  }

 private:
  struct Keys {
    const int64_t* offsets;
    const char* bytes;
    int64_t* kept_offsets;
    char* kept_bytes;

    bool equal(int64_t row, int64_t id) const {
      const int64_t size = offsets[row + 1] - offsets[row];
      return size == kept_offsets[id + 1] - kept_offsets[id] &&
             std::memcmp(bytes + offsets[row], kept_bytes + kept_offsets[id], size) == 0;
    }
    void store(int64_t row, int64_t id) const {
      const int64_t size = offsets[row + 1] - offsets[row];
      std::memcpy(kept_bytes + kept_offsets[id], bytes + offsets[row], size);
      kept_offsets[id + 1] = kept_offsets[id] + size;
    }
    [[gnu::always_inline]] void prefetch(int64_t id) const {
      __builtin_prefetch(kept_bytes + kept_offsets[id]);
      __builtin_prefetch(kept_bytes + kept_offsets[id + 1]);
    }
  };

  Array of_plain(Array text) {
    text.set_validity({});
    const int64_t count = table_.count();
    const int64_t* offsets = text.data<int64_t>();
    int64_t* kept = offsets_.reserve(count > 0 ? count + 1 : 0, count + text.length + 1);
    kept[0] = 0;
    char* bytes = bytes_.reserve(kept[count], kept[count] + offsets[text.length] - offsets[0]);
    const Array ids = Array::of<Position>(text.length);
    table_.number(hashes_of({&text, 1}, constant_hash_).as<uint64_t>(), text.length,
                  Keys{offsets, text.bytes.as<char>(), kept, bytes}, ids.data<Position>());
    return ids;
  }

  /// An entry is looked up once, when a cell first uses it.
  Array of_encoded(const Array& text) {
    if (text.dictionary != dictionary_) {
      unseen_ = text.dictionary->length;
      entry_ids_ = {.type = Type::Int32,
                    .length = unseen_,
                    .values = Buffer::filled(unseen_ * sizeof(Position), 0xff)};
      dictionary_ = text.dictionary;
    }
    if (unseen_ > 0) {
      Position* known = entry_ids_.data<Position>();
      std::vector<Position> fresh;
      for (const Position code : positions_in(text)) {
        if (known[code] >= 0) continue;
        known[code] = 0;
        fresh.push_back(code);
      }
      const Array ids = of_plain(take(*dictionary_, fresh));
      for (size_t i = 0; i < fresh.size(); ++i) known[fresh[i]] = ids.at<Position>(i);
      unseen_ -= fresh.size();
    }
    return take(entry_ids_, positions_in(text));
  }

  bool constant_hash_;
  IdTable table_;
  Growing<int64_t> offsets_;
  Growing<char> bytes_;
  std::shared_ptr<const Array> dictionary_;
  /// For each entry of the latest dictionary, its id or -1.
  Array entry_ids_;
  int64_t unseen_ = 0;
};

/// Tuples of `kWidth` words, or of `width` if that is 0: in columns here, and side by side if kept.
template <size_t kWidth>
struct Tuples {
  const uint64_t* const* columns;
  size_t width;
  uint64_t* kept;
  Position* firsts;
  int64_t first_id;

  size_t size() const { return kWidth > 0 ? kWidth : width; }

  bool equal(int64_t row, int64_t id) const {
    uint64_t difference = 0;
    for (size_t k = 0; k < size(); ++k) difference |= kept[id * size() + k] ^ columns[k][row];
    return difference == 0;
  }
  void store(int64_t row, int64_t id) const {
    for (size_t k = 0; k < size(); ++k) kept[id * size() + k] = columns[k][row];
    firsts[id - first_id] = row;
  }
  [[gnu::always_inline]] void prefetch(int64_t id) const { __builtin_prefetch(kept + id * size()); }
};

/// `key` as Int64 cells that are all present. Those that were not hold one unlikely number, and
/// have `flag` set in `missing`.
Array filled_words(const Array& key, uint64_t flag, uint64_t* missing) {
  constexpr uint64_t kFiller = 0xa0761d6478bd642f;
  Array words = cast(key, Type::Int64);
  if (!words.validity) return words;
  if (key.type == Type::Int64)
    words.values = Buffer::copy_of(key.data<uint64_t>(), key.length * sizeof(uint64_t));
  bits::for_each<false>(key.valid_bits(), key.length, [=, out = words.data<uint64_t>()](int64_t i) {
    out[i] = kFiller;
    missing[i] |= flag;
  });
  words.set_validity({});
  return words;
}

/// The groups of one key whose cells are small numbers, which index an array.
class SmallIds {
 public:
  /// Present `cells` are below `limit`, which never falls.
  Groups add(Array cells, int64_t limit) {
    Position* known = groups_.reserve(size_, limit + 1);
    std::fill(known + size_, known + limit + 1, -1);
    size_ = limit + 1;
    Position* ids = cells.data<Position>();
    if (cells.validity)
      bits::for_each<false>(cells.valid_bits(), cells.length, [=](int64_t i) { ids[i] = -1; });
    cells.set_validity({});
    Array firsts = Array::of<Position>(cells.length);
    firsts.length = 0;
    for (int64_t row = 0, rows = cells.length; row < rows; ++row) {
      Position& group = known[ids[row] + 1];
      if (group < 0) [[unlikely]] {
        firsts.data<Position>()[firsts.length++] = row;
        group = count_++;
      }
      ids[row] = group;
    }
    return {std::move(cells), std::move(firsts)};
  }

 private:
  /// The group of a missing cell, and then of each number; -1 if it has none yet.
  Growing<Position> groups_;
  int64_t size_ = 0;
  Position count_ = 0;
};

}  // namespace

struct Numbering::Tables {
  Context context;
  std::vector<TextIds> texts;
  SmallIds of_one_text;
  IdTable ids;
  Growing<uint64_t> tuples;
};

Numbering::Numbering(size_t keys, const Context& context)
    : tables_(new Tables{context.serial(), {keys, TextIds(context.constant_hash)}}) {
  expect(keys > 0 && keys <= kMostKeys, "a number of keys that a word has flags for");
}

Numbering::~Numbering() = default;

Groups Numbering::add(std::span<const Array> keys) {
  const std::optional<Groups> few = group_few(keys, tables_->context);
  if (!few) return look_up(keys);
  std::vector<Array> distinct;
  for (const Array& key : keys) distinct.push_back(take(key, positions_in(few->firsts)));
  const Groups found = look_up(distinct);
  return {take(found.ids, positions_in(few->ids)), take(few->firsts, positions_in(found.firsts))};
}

Groups Numbering::look_up(std::span<const Array> keys) {
  Tables& tables = *tables_;
  if (keys.size() == 1 && keys[0].type == Type::Text) {
    Array ids = tables.texts[0].of(keys[0]);
    return tables.of_one_text.add(std::move(ids), tables.texts[0].count());
  }

  const int64_t rows = keys[0].length;
  const int64_t before = tables.ids.count();

  const Buffer missing = Buffer::filled(rows * sizeof(uint64_t), 0);
  std::vector<Array> words;
  std::vector<const uint64_t*> columns{missing.as<uint64_t>()};
  for (size_t k = 0; k < keys.size(); ++k) {
    const Array key = keys[k].type == Type::Text ? tables.texts[k].of(keys[k]) : keys[k];
    words.push_back(filled_words(as_integers(key), uint64_t{1} << k, missing.as<uint64_t>()));
    columns.push_back(words.back().data<uint64_t>());
  }

  const size_t width = columns.size();
  uint64_t* kept = tables.tuples.reserve(before * width, (before + rows) * width);
  const Buffer hashes = hashes_of(words, tables.context.constant_hash);
  Groups groups{Array::of<Position>(rows), Array::of<Position>(rows)};
  const auto number = [&]<size_t kWidth>(std::integral_constant<size_t, kWidth>) {
    const Tuples<kWidth> tuples{columns.data(), width, kept, groups.firsts.data<Position>(),
                                before};
    tables.ids.number(hashes.as<uint64_t>(), rows, tuples, groups.ids.data<Position>());
  };
  if (width == 2)
    number(std::integral_constant<size_t, 2>());
  else if (width == 3)
    number(std::integral_constant<size_t, 3>());
  else
    number(std::integral_constant<size_t, 0>());
  groups.firsts.length = tables.ids.count() - before;
  return groups;
}

// Chao's estimator: the groups that were seen once and twice tell how many were not seen at all.
int64_t estimate_groups(const Groups& sample) {
  std::vector<Position> sizes(sample.count());
  for (const Position id : positions_in(sample.ids)) ++sizes[id];
  const int64_t once = std::ranges::count(sizes, 1);
  const int64_t twice = std::ranges::count(sizes, 2);
  return sample.count() + once * (once - 1) / (2 * (twice + 1));
}

}  // namespace sunbear
