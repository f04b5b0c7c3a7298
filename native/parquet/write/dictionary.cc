#include "parquet/write/dictionary.h"

#include <random>

#include "core/text_builder.h"
#include "kernels/filter.h"
#include "kernels/keys/hash.h"

namespace sunbear::parquet::write {
namespace {

constexpr int64_t kMostEntries = 1 << 16;
constexpr int64_t kMostTextBytes = 1 << 22;

/// Values that have hardly repeated by the time there are this many will overflow the dictionary.
constexpr int64_t kTrialEntries = 4096;
constexpr int64_t kTrialRepeats = 64;

/// Numbers keys as they first appear. It is sparse, so that a lookup seldom takes a second probe.
template <class Key>
class Numbering {
 public:
  static constexpr uint32_t kRefused = UINT32_MAX;

  explicit Numbering(int64_t values)
      : most_(std::min(kMostEntries, values / 3)),
        mask_(std::bit_ceil<uint64_t>(4 * most_) - 1),
        slots_(Buffer::filled((mask_ + 1) * sizeof(uint32_t), 0xff)),
        keys_(Buffer::of<Key>(most_)) {}

  uint64_t mask() const { return mask_; }
  int64_t size() const { return size_; }
  const Buffer& keys() const { return keys_; }

  /// `place` is how many values came before this one.
  uint32_t code_of(Key key, uint64_t hash, int64_t place) {
    for (;; ++hash) {
      uint32_t& slot = slots_.as<uint32_t>()[hash & mask_];
      if (slot == kRefused) [[unlikely]]
        return slot = add(key, place);
      if (keys_.as<Key>()[slot] == key) [[likely]]
        return slot;
    }
  }

 private:
  uint32_t add(Key key, int64_t place) {
    if constexpr (std::is_same_v<Key, std::string_view>) text_bytes_ += key.size();
    if (size_ == most_ || text_bytes_ > kMostTextBytes) return kRefused;
    if (size_ == kTrialEntries && place < kTrialEntries + kTrialRepeats) return kRefused;
    keys_.as<Key>()[size_] = key;
    return size_++;
  }

  const int64_t most_;
  const uint64_t mask_;
  const Buffer slots_;
  const Buffer keys_;
  int64_t size_ = 0;
  int64_t text_bytes_ = 0;
};

/// Whether the values are integers so close that their low bits tell them apart.
bool lie_within(std::span<const Array> values, uint64_t range) {
  Bounds all;
  for (const Array& piece : values) {
    if (!piece.bounds) return false;
    all = all | *piece.bounds;
  }
  return static_cast<uint64_t>(all.max) - static_cast<uint64_t>(all.min) <= range;
}

template <class Word>
std::optional<Array> number_words(Type type, const Cells& cells, uint32_t* codes) {
  Numbering<Word> numbering(cells.present);
  const auto number_all = [&](auto hash) {
    int64_t place = 0;
    for (const Array& piece : cells.values) {
      for (const Word word : std::span(piece.data<const Word>(), piece.length)) {
        const uint32_t code = numbering.code_of(word, hash(word), place);
        if (code == numbering.kRefused) return false;
        codes[place++] = code;
      }
    }
    return true;
  };
  // Salted, so that no input can be made to collide. The codes do not depend on it.
  static const uint64_t drawn = uint64_t{std::random_device()()} * 0xd6e8feb86659fd93;
  const auto scattered = [salt = drawn](uint64_t word) {
    const uint64_t mixed = (word ^ salt) * 0x9e3779b97f4a7c15;
    return (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93 >> 40;
  };
  const bool close = lie_within(cells.values, numbering.mask());
  if (!(close ? number_all(std::identity()) : number_all(scattered))) return {};
  return Array{.type = type, .length = numbering.size(), .values = numbering.keys()};
}

class TextNumbering {
 public:
  TextNumbering(int64_t values, uint32_t* codes) : numbering_(values), codes_(codes) {}

  /// False once there are too many.
  bool add(const Array& piece) { return piece.dictionary ? add_encoded(piece) : add_plain(piece); }

  Array entries() const {
    TextBuilder entries(numbering_.size());
    for (int64_t i = 0; i < numbering_.size(); ++i)
      entries.append(numbering_.keys().as<std::string_view>()[i]);
    return std::move(entries).finish();
  }

 private:
  static constexpr uint32_t kRefused = Numbering<std::string_view>::kRefused;

  bool add_plain(const Array& piece) {
    uint64_t hashes[1024];
    for (int64_t first = 0; first < piece.length; first += std::ssize(hashes)) {
      const int64_t count = std::min<int64_t>(std::ssize(hashes), piece.length - first);
      hash_rows({&piece, 1}, first, count, hashes);
      for (int64_t i = 0; i < count; ++i) {
        const uint32_t code = numbering_.code_of(piece.plain_text(first + i), hashes[i], place_);
        if (code == kRefused) return false;
        codes_[place_++] = code;
      }
    }
    return true;
  }

  /// Looks each of the piece's own entries up once.
  bool add_encoded(const Array& piece) {
    const Array& own = *piece.dictionary;
    if (&own != translated_) {
      translated_ = &own;
      translation_ = Buffer::filled(own.length * sizeof(uint32_t), 0xff);
      hashes_ = Buffer::of<uint64_t>(own.length);
      hash_rows({&own, 1}, 0, own.length, hashes_.as<uint64_t>());
    }
    uint32_t* const translation = translation_.as<uint32_t>();
    int64_t place = place_;
    for (const int32_t entry : std::span(piece.data<const int32_t>(), piece.length)) {
      uint32_t& code = translation[entry];
      if (code == kRefused) [[unlikely]] {
        code = numbering_.code_of(own.plain_text(entry), hashes_.as<uint64_t>()[entry], place);
        if (code == kRefused) return false;
      }
      codes_[place++] = code;
    }
    place_ = place;
    return true;
  }

  Numbering<std::string_view> numbering_;
  uint32_t* const codes_;
  int64_t place_ = 0;
  const Array* translated_ = nullptr;
  Buffer translation_;
  Buffer hashes_;
};

std::optional<Array> number_text(const Cells& cells, uint32_t* codes) {
  TextNumbering numbering(cells.present, codes);
  for (const Array& piece : cells.values) {
    if (!numbering.add(piece)) return {};
  }
  return numbering.entries();
}

Dictionary of_categories(const Array& categories, const Cells& cells) {
  const Buffer codes = Buffer::of<uint32_t>(cells.present);
  uint32_t* end = codes.as<uint32_t>();
  for (const Array& piece : cells.values)
    end = std::copy_n(piece.data<uint32_t>(), piece.length, end);
  const Buffer marks = Buffer::filled(categories.length, 0);
  uint8_t* const is_used = marks.as<uint8_t>();
  for (const uint32_t code : std::span(codes.as<uint32_t>(), end)) {
    expect(code < categories.length, "codes of categories");
    is_used[code] = 1;
  }
  const Buffer used =
      bits::from_test(categories.length, [=](int64_t i) { return is_used[i] != 0; });
  return {categories, codes, Selection(Array::of_bits(used, categories.length)).apply(categories)};
}

}  // namespace

std::optional<Dictionary> dictionary_of(const Leaf& leaf, const Cells& cells) {
  if (leaf.categories) return of_categories(*leaf.categories, cells);
  if (leaf.type == Type::Bool || cells.present == 0) return {};
  const Buffer buffer = Buffer::of<uint32_t>(cells.present);
  uint32_t* const codes = buffer.as<uint32_t>();
  const std::optional<Array> entries = leaf.type == Type::Text ? number_text(cells, codes)
                                       : size_of(leaf.type) == 4
                                           ? number_words<uint32_t>(leaf.type, cells, codes)
                                           : number_words<uint64_t>(leaf.type, cells, codes);
  if (!entries) return {};
  return Dictionary{*entries, buffer, *entries};
}

}  // namespace sunbear::parquet::write
