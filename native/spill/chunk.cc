#include "spill/chunk.h"

#include "kernels/gather.h"

namespace sunbear::spill {
namespace {

/// A dictionary is read again with every range of its cells.
constexpr int64_t kMostEntries = 4096;

template <class Visit>
void visit_word(int size, Visit visit) {
  switch (size) {
    case 1: return visit(uint8_t{});
    case 2: return visit(uint16_t{});
    case 4: return visit(uint32_t{});
    default: return visit(uint64_t{});
  }
}

/// Each word plus `shift`, in another size.
Buffer resized(const Buffer& words, int64_t count, int from, int to, uint64_t shift) {
  if (from == to && shift == 0) return words;
  Buffer result = Buffer::allocate(count * to);
  visit_word(from, [&]<class From>(From) {
    visit_word(to, [&]<class To>(To) {
      std::transform(words.as<From>(), words.as<From>() + count, result.as<To>(),
                     [=](From word) { return static_cast<To>(word + shift); });
    });
  });
  return result;
}

/// What the values hold: numbers, codes or offsets.
std::optional<Bounds> range_of(const Array& cells) {
  if (cells.type != Type::Text) return is_integer(cells.type) ? cells.bounds : std::nullopt;
  if (cells.dictionary) return Bounds{0, cells.dictionary->length - 1};
  return Bounds{cells.data<int64_t>()[0], cells.data<int64_t>()[cells.length]};
}

}  // namespace

Chunk::Chunk(const Array& given, const std::string& folder)
    : type_(given.type), length_(given.length) {
  const bool encoded =
      given.dictionary && given.dictionary->length <= std::min(length_ / 2, kMostEntries);
  const Array cells = is_float(type_) || encoded ? given : sealed(decoded(given));
  const bool plain_text = type_ == Type::Text && !encoded;
  const size_t bitmap = (length_ + 7) / 8;
  bytes_ = cells.size_in_bytes();
  bounds_ = cells.bounds;

  std::string_view validity;
  if (cells.validity && !is_float(type_)) validity = {cells.validity.as<char>(), bitmap};

  Buffer packed = cells.values;
  size_t packed_bytes = bitmap;
  if (type_ != Type::Bool) {
    words_.size = words_.packed_size = plain_text ? 8 : encoded ? 4 : size_of(type_);
    if (const std::optional<Bounds> range = range_of(cells)) {
      words_.base = range->min;
      const unsigned bits = range->empty() ? 0 : std::bit_width(range->max - words_.base);
      words_.packed_size = std::min<int>(words_.size, std::bit_ceil((bits + 7) / 8));
    }
    const int64_t count = length_ + plain_text;
    packed = resized(cells.values, count, words_.size, words_.packed_size, -words_.base);
    packed_bytes = count * words_.packed_size;
  }

  std::string_view text;
  if (plain_text) {
    text = {cells.bytes.as<char>() + words_.base, cells.data<int64_t>()[length_] - words_.base};
    words_.base = 0;
  } else if (encoded) {
    dictionary_ = std::make_unique<Chunk>(*cells.dictionary, folder);
    bytes_ = dictionary_->bytes_ / dictionary_->length_ * length_;
  }

  values_start_ = validity.size();
  text_start_ = values_start_ + packed_bytes;
  const std::string_view parts[] = {validity, {packed.as<char>(), packed_bytes}, text};
  extent_.emplace(folder, parts);
}

Buffer Chunk::read_bits(int64_t start, int64_t first, int64_t count) const {
  const Buffer map = bits::allocate(first % 8 + count);
  extent_->read(start + first / 8, (first % 8 + count + 7) / 8, map.as<char>());
  return bits::slice(map, first % 8, count);
}

Buffer Chunk::read_words(int64_t first, int64_t count) const {
  const int size = words_.packed_size;
  const Buffer packed = Buffer::allocate(count * size);
  extent_->read(values_start_ + first * size, count * size, packed.as<char>());
  return resized(packed, count, size, words_.size, words_.base);
}

Array Chunk::read(int64_t first, int64_t count) const {
  expect(first >= 0 && count >= 0 && first <= length_ - count, "a range within its chunk");
  Array cells{.type = type_, .length = count, .bounds = bounds_};
  if (type_ == Type::Bool) {
    cells.values = read_bits(values_start_, first, count);
  } else if (type_ != Type::Text || dictionary_) {
    cells.values = read_words(first, count);
  } else {
    const Buffer offsets = read_words(first, count + 1);
    const int64_t begin = offsets.as<int64_t>()[0];
    const int64_t size = offsets.as<int64_t>()[count] - begin;
    cells.values = resized(offsets, count + 1, 8, 8, -begin);
    cells.bytes = Buffer::allocate(size);
    extent_->read(text_start_ + begin, size, cells.bytes.as<char>());
  }
  if (dictionary_)
    cells.dictionary = std::make_shared<const Array>(dictionary_->read(0, dictionary_->length_));
  if (is_float(type_)) cells.nulls = Array::kUncounted;
  if (values_start_ > 0) cells.set_validity(read_bits(0, first, count));
  return cells;
}

}  // namespace sunbear::spill
