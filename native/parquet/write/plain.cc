#include "parquet/write/plain.h"

#include "kernels/concat.h"
#include "kernels/decimal.h"
#include "simd/dispatch.h"

namespace sunbear::parquet::write {
namespace {

constexpr size_t kLongestExtreme = 1024;

/// Ours are big-endian too, but have their sign bit flipped.
uint8_t* put_decimal(uint8_t* out, std::string_view cell) {
  expect(cell.size() == sizeof(decimal::Bytes), "a decimal");
  std::memcpy(out, cell.data(), sizeof(decimal::Bytes));
  out[0] ^= 0x80;
  return out + sizeof(decimal::Bytes);
}

uint8_t* put_text(uint8_t* out, std::string_view cell) {
  constexpr size_t kShort = 32;
  const auto size = static_cast<uint32_t>(cell.size());
  std::memcpy(out, &size, sizeof size);
  out += sizeof size;
  if (size <= kShort) {
    std::memcpy(out, cell.data(), kShort);
  } else {
    std::memcpy(out, cell.data(), size);
  }
  return out + size;
}

/// By value, so that the loop's stores cannot make it reload what it reads through.
template <class Visit>
void for_each_text(const Array& text, Visit visit) {
  const Array& plain = text.dictionary ? *text.dictionary : text;
  const auto at = [offsets = plain.data<int64_t>(), bytes = plain.bytes.as<char>()](int64_t i) {
    return std::string_view(bytes + offsets[i], offsets[i + 1] - offsets[i]);
  };
  if (text.dictionary) {
    for (const int32_t code : std::span(text.data<const int32_t>(), text.length)) visit(at(code));
  } else {
    for (int64_t i = 0, length = text.length; i < length; ++i) visit(at(i));
  }
}

uint8_t* put_bits(uint8_t* out, std::span<const Array> values) {
  const Array all = concat(Type::Bool, values, {});
  out = std::copy_n(all.data<uint8_t>(), (all.length + 7) / 8, out);
  if (all.length % 8 != 0) out[-1] &= bits::lowest(all.length % 8);
  return out;
}

template <class T>
std::string spelling(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class T>
Extremes number_extremes(std::span<const Array> values) {
  // Floats are compared as integers that sort alike, which vectorises.
  using Key = std::conditional_t<std::is_integral_v<T>, T,
                                 std::conditional_t<sizeof(T) == 4, int32_t, int64_t>>;
  static constexpr auto flip = [](Key key) {
    if constexpr (std::is_integral_v<T>) return key;
    return static_cast<Key>(key ^ (key >> (8 * sizeof key - 1) & std::numeric_limits<Key>::max()));
  };
  std::pair range{std::numeric_limits<Key>::max(), std::numeric_limits<Key>::min()};
  for (const Array& piece : values) {
    range = simd::vectorized([range, keys = piece.data<Key>(), length = piece.length](auto) {
      auto [low, high] = range;
      for (int64_t i = 0; i < length; ++i) {
        const Key key = flip(keys[i]);
        low = key < low ? key : low;
        high = key > high ? key : high;
      }
      return std::pair{low, high};
    });
  }
  const T min = std::bit_cast<T>(flip(range.first)), max = std::bit_cast<T>(flip(range.second));
  // The format wants a zero at either end to admit both zeros.
  return {spelling(min == 0 ? static_cast<T>(-T{}) : min), spelling(max == 0 ? T{} : max)};
}

Extremes bool_extremes(std::span<const Array> values) {
  bool all = true, any = false;
  for (const Array& piece : values) {
    const int64_t truths = bits::count_set(piece.data<uint8_t>(), piece.length);
    all &= truths == piece.length;
    any |= truths > 0;
  }
  return {spelling(all), spelling(any)};
}

/// The first 16 bytes, as a number that sorts as they do. Reads into a buffer's padding.
__uint128_t prefix_of(std::string_view text) {
  const auto* at = reinterpret_cast<const uint8_t*>(text.data());
  const int64_t size = text.size();
  const uint64_t first = bits::word(at, 0) & bits::lowest(8 * size);
  const uint64_t second = bits::word(at, 1) & bits::lowest(8 * std::max<int64_t>(0, size - 8));
  return __uint128_t{__builtin_bswap64(first)} << 64 | __builtin_bswap64(second);
}

std::optional<Extremes> text_extremes(std::span<const Array> values, std::string_view any) {
  std::string_view min = any, max = any;
  __uint128_t low = prefix_of(any), high = low;
  for (const Array& piece : values) {
    for_each_text(piece, [&](std::string_view text) {
      const __uint128_t prefix = prefix_of(text);
      if (prefix < low || (prefix == low && text < min))
        std::tie(low, min) = std::pair(prefix, text);
      if (prefix > high || (prefix == high && text > max))
        std::tie(high, max) = std::pair(prefix, text);
    });
  }
  if (std::max(min.size(), max.size()) > kLongestExtreme) return {};
  return Extremes{std::string(min), std::string(max)};
}

}  // namespace

int64_t text_bytes(const Array& text) {
  if (!text.dictionary && !text.validity)
    return text.data<int64_t>()[text.length] - text.data<int64_t>()[0];
  int64_t bytes = 0, i = 0;
  for_each_text(text,
                [&](std::string_view cell) { bytes += text.is_valid(i++) ? cell.size() : 0; });
  return bytes;
}

int64_t plain_bound(std::span<const Array> values) {
  int64_t bytes = 0;
  for (const Array& piece : values) {
    bytes += piece.type == Type::Text   ? 4 * piece.length + text_bytes(piece)
             : piece.type == Type::Bool ? piece.length
                                        : piece.length * size_of(piece.type);
  }
  return bytes;
}

uint8_t* put_plain(uint8_t* out, const Leaf& leaf, std::span<const Array> values) {
  if (leaf.type == Type::Bool) return values.empty() ? out : put_bits(out, values);
  for (const Array& piece : values) {
    if (leaf.form == Leaf::Form::Decimal) {
      for_each_text(piece, [&](std::string_view cell) { out = put_decimal(out, cell); });
    } else if (leaf.type == Type::Text) {
      for_each_text(piece, [&](std::string_view cell) { out = put_text(out, cell); });
    } else {
      out = std::copy_n(piece.data<uint8_t>(), piece.length * size_of(leaf.type), out);
    }
  }
  return out;
}

std::optional<Extremes> extremes_of(const Leaf& leaf, std::span<const Array> values) {
  const auto some = std::ranges::find_if(values, [](const Array& a) { return a.length > 0; });
  if (some == values.end()) return {};
  if (leaf.type == Type::Bool) return bool_extremes(values);
  if (leaf.type != Type::Text) {
    return visit_among<int64_t, double, int32_t, float, uint64_t, uint32_t>(
        leaf.type, [&]<class T>(T) { return number_extremes<T>(values); });
  }
  std::optional<Extremes> extremes = text_extremes(values, some->text(0));
  if (extremes && leaf.form == Leaf::Form::Decimal) {
    for (std::string* end : {&extremes->min, &extremes->max})
      put_decimal(reinterpret_cast<uint8_t*>(end->data()), std::string(*end));
  }
  return extremes;
}

}  // namespace sunbear::parquet::write
