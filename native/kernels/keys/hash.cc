#include "kernels/keys/hash.h"

#include <cmath>
#include <random>

#include "kernels/functions/cast.h"
#include "simd/dispatch.h"
#include "simd/masks.h"

namespace sunbear {
namespace {

constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;

/// A bijection in which every bit of the input reaches every bit of the output.
constexpr uint64_t mix(uint64_t x) {
  x = (x ^ x >> 32) * 0xd6e8feb86659fd93;
  x = (x ^ x >> 32) * 0xd6e8feb86659fd93;
  return x ^ x >> 32;
}

uint64_t fold(uint64_t a, uint64_t b) {
  const __uint128_t product = static_cast<__uint128_t>(a) * b;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

/// Reads up to 16 bytes past the text, which is within a buffer's padding.
uint64_t hash_text(std::string_view text, uint64_t key) {
  const auto* at = reinterpret_cast<const uint8_t*>(text.data());
  int64_t rest = text.size();
  uint64_t state = key + rest * kOdd;
  for (; rest > 16; rest -= 16, at += 16)
    state = fold(bits::word(at, 0) ^ key, bits::word(at, 1) ^ state);
  const uint64_t low = bits::word(at, 0) & bits::lowest(8 * rest);
  const uint64_t high = bits::word(at, 1) & bits::lowest(8 * std::max<int64_t>(0, rest - 8));
  return fold(low ^ key, high ^ state);
}

}  // namespace

Array as_integers(const Array& key) {
  if (key.type == Type::Text || key.type == Type::Int32) return key;
  if (key.type != Type::UInt64 && !is_float(key.type)) return cast(key, Type::Int64);
  Array words = key;
  if (is_float(key.type)) {
    const Array floats = cast(key, Type::Float64);
    words = Array::of<int64_t>(key.length);
    simd::generate(words.data<int64_t>(), key.length, [cells = floats.data<double>()](int64_t i) {
      return cells[i] == cells[i] ? std::bit_cast<int64_t>(cells[i] + 0.0)
                                  : -1;  // one NaN, one zero
    });
  }
  words.type = Type::Int64;
  return words;
}

void hash_rows(std::span<const Array> keys, int64_t first, int64_t count, uint64_t* out) {
  static const uint64_t drawn = std::random_device()();
  hash_rows(keys, first, count, out, drawn);
}

void hash_rows(std::span<const Array> keys, int64_t first, int64_t count, uint64_t* out,
               uint64_t seed) {
  const uint64_t key = seed * kOdd | 1;
  std::fill_n(out, count, key);
  const Buffer scratch = Buffer::of<uint64_t>(count);
  uint64_t* words = scratch.as<uint64_t>();
  for (const Array& whole : keys) {
    const Array part = whole.slice(first, count);
    if (part.type == Type::Text) {
      for (int64_t i = 0; i < count; ++i) words[i] = hash_text(part.text(i), key);
    } else if (part.validity) {
      std::copy_n(part.data<uint64_t>(), count, words);
    }
    if (part.validity)
      bits::for_each<false>(part.valid_bits(), count, [=](int64_t i) { words[i] = kOdd; });
    const uint64_t* in = part.type == Type::Text || part.validity ? words : part.data<uint64_t>();
    simd::vectorized([=](auto) {
#pragma GCC ivdep
      for (int64_t i = 0; i < count; ++i) out[i] = mix(out[i] ^ in[i]);
    });
  }
}

void DistinctCounter::add(const uint64_t* hashes, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    uint8_t& rank = ranks_[hashes[i] >> (64 - kBits)];
    const uint8_t seen = std::countr_zero(hashes[i] | uint64_t{1} << (64 - kBits)) + 1;
    if (seen > rank) rank = seen;
  }
}

void DistinctCounter::merge(const DistinctCounter& other) {
  for (size_t i = 0; i < sizeof ranks_; ++i) ranks_[i] = std::max(ranks_[i], other.ranks_[i]);
}

double DistinctCounter::estimate() const {
  double sum = 0;
  for (const uint8_t rank : ranks_) sum += std::ldexp(1.0, -rank);
  return 0.7213 * sizeof ranks_ * sizeof ranks_ / sum;
}

}  // namespace sunbear
