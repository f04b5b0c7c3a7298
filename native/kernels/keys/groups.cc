#include "kernels/keys/groups.h"

#include <vector>

#include "core/parallel.h"
#include "kernels/gather.h"
#include "kernels/keys/key_index.h"
#include "simd/masks.h"

namespace sunbear {
namespace {

std::vector<Array> as_codes(std::span<const Array> keys) {
  std::vector<Array> codes;
  for (const Array& key : keys) codes.push_back(key.dictionary ? codes_of(key) : key);
  return codes;
}

}  // namespace

std::optional<Groups> group_few(std::span<const Array> cells, const Context& context) {
  const std::vector<Array> keys = as_codes(cells);
  const int64_t rows = keys[0].length;
  if (context.threads > 1 || context.constant_hash) return {};
  std::vector<Bounds> bounds;
  for (const Array& key : keys) {
    const std::optional<Bounds> known = is_integer(key.type) ? sealed(key).bounds : std::nullopt;
    if (!known) return {};
    bounds.push_back(*known);
  }
  const std::optional<KeyPacker> packer = KeyPacker::over(bounds);
  if (!packer || packer->size() > static_cast<uint64_t>(rows)) return {};

  Groups groups{Array::of<Position>(rows), Array::of<Position>(packer->size())};
  Position* ids = groups.ids.data<Position>();
  packer->pack(keys, 0, rows, groups.ids.data<uint32_t>());
  std::vector<Position> id_of_word(packer->size(), -1);
  Position count = 0;
  for (int64_t row = 0; row < rows; ++row) {
    Position& id = id_of_word[ids[row]];
    if (id < 0) [[unlikely]] {
      groups.firsts.data<Position>()[count] = row;
      id = count++;
    }
    ids[row] = id;
  }
  groups.firsts.length = count;
  return groups;
}

Groups group_rows(std::span<const Array> keys, const Context& context) {
  expect(!keys.empty(), "a key");
  check_addressable(keys[0].length);
  if (std::optional<Groups> few = group_few(keys, context)) return std::move(*few);
  return groups_of(KeyIndex(as_codes(keys), context), context);
}

Array dictionary_encoded(const Array& text, const Context& context) {
  Array cells = text;
  cells.set_validity({});
  const Groups distinct = group_rows({&cells, 1}, context);
  Array encoded = text;
  encoded.values = distinct.ids.values;
  encoded.bytes = {};
  encoded.dictionary = std::make_shared<const Array>(take(cells, positions_in(distinct.firsts)));
  return encoded;
}

Groups groups_of(const KeyIndex& index, const Context& context) {
  // A group's id is the rank of its first row: a count of bits, in a bitmap that fits the cache.
  const int64_t rows = index.earlier().length;
  const Position* earlier = index.earlier().data<Position>();
  const int64_t size = 64 * divide_up(context.chunk_rows, 64);
  const Buffer is_first = bits::allocate(rows);
  std::vector<Position> range_starts(divide_up(rows, size) + 1);
  parallel_ranges(context, rows, size, [&](int64_t begin, int64_t end) {
    const Buffer part = simd::bitmap_of(end - begin, [=](int64_t i) {
      return earlier[begin + i] == static_cast<Position>(begin + i);
    });
    std::memcpy(is_first.as<uint64_t>() + begin / 64, part.as<char>(),
                8 * bits::words(end - begin));
    range_starts[begin / size + 1] = bits::count_set(part.as<uint8_t>(), end - begin);
  });
  for (size_t r = 1; r < range_starts.size(); ++r) range_starts[r] += range_starts[r - 1];

  Groups groups{Array::of<Position>(rows), Array::of<Position>(range_starts.back())};
  const Buffer word_ranks = Buffer::of<Position>(bits::words(rows));
  const uint64_t* words = is_first.as<uint64_t>();
  Position* ranks = word_ranks.as<Position>();
  parallel_ranges(context, rows, size,
                  [&, firsts = groups.firsts.data<Position>()](int64_t begin, int64_t end) {
                    Position rank = range_starts[begin / size];
                    for (int64_t row = begin; row < end; row += 64) {
                      ranks[row / 64] = rank;
                      bits::for_each<true>(is_first.as<uint8_t>() + row / 8,
                                           std::min<int64_t>(64, end - row),
                                           [&](int64_t bit) { firsts[rank++] = row + bit; });
                    }
                  });
  parallel_ranges(context, rows, size, [&](int64_t begin, int64_t end) {
    simd::vectorized([=, ids = groups.ids.data<Position>()](auto) {
      for (int64_t row = begin; row < end; ++row) {
        uint32_t first = earlier[row];
        while (!(words[first / 64] >> first % 64 & 1)) first = earlier[first];
        ids[row] = ranks[first / 64] + std::popcount(words[first / 64] & bits::lowest(first % 64));
      }
    });
  });
  return groups;
}

}  // namespace sunbear
