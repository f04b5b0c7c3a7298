#include <array>

#include "codecs/formats.h"
#include "core/error.h"

namespace sunbear::codecs {
namespace {

/// The low two bits of an element's tag. The first two kinds of copy have that many more bytes.
enum Kind { kLiteral, kCopy1, kCopy2, kCopy4 };

/// What a tag says by itself.
struct Element {
  uint16_t length;
  uint16_t offset;  ///< its high bits
};

/// An element can be done with fixed-size moves unless its length exceeds its offset. Short
/// literals are given an offset that passes that test, and rare elements a length that fails it.
constexpr auto kElements = [] {
  std::array<Element, 256> elements{};
  for (int tag = 0; tag < 256; ++tag) {
    const auto length = static_cast<uint16_t>((tag >> 2) + 1);
    const Element kinds[] = {
        {length, 60},
        {static_cast<uint16_t>(4 + ((tag >> 2) & 7)), static_cast<uint16_t>((tag >> 5) << 8)},
        {length, 0},
        {length, 0},
    };
    elements[tag] = kinds[tag & 3];
  }
  return elements;
}();

struct Decoder {
  const uint8_t* in;
  const uint8_t* const in_end;
  uint8_t* const start;
  uint8_t* out;
  uint8_t* const out_end;

  size_t take(size_t bytes) {
    if (static_cast<size_t>(in_end - in) < bytes) corrupt("snappy");
    size_t value = 0;
    for (size_t i = 0; i < bytes; ++i) value |= size_t{*in++} << (8 * i);
    return value;
  }

  size_t take_varint() {
    size_t value = 0;
    for (int shift = 0; shift < 35; shift += 7) {
      const size_t byte = take(1);
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
    corrupt("snappy");
  }

  /// Any element, with every check.
  void one_element() {
    const size_t tag = take(1);
    const size_t room = out_end - out;
    size_t length = kElements[tag].length;
    if ((tag & 3) == kLiteral) {
      if (length > 60) length = take(length - 60) + 1;
      if (length > room || length > static_cast<size_t>(in_end - in)) corrupt("snappy");
      std::memcpy(out, in, length);
      in += length;
      out += length;
      return;
    }
    const size_t offset = kElements[tag].offset + take((tag & 3) == kCopy4 ? 4 : tag & 3);
    if (length > room || offset - 1 >= static_cast<size_t>(out - start)) corrupt("snappy");
    out = copy_match(out, offset, length, out_end);
  }

  /// Common elements, far from both ends. Whether the next is a literal or a copy cannot be
  /// predicted, so that is chosen by masks and not by a branch.
  void common_elements() {
    constexpr ptrdiff_t kMargin = 80;
    if (in_end - in <= kMargin || out_end - out <= kMargin) return;
    const uint8_t *at = in, *const last_in = in_end - kMargin;
    uint8_t *to = out, *const first = start, *const last_out = out_end - kMargin;
    do {
      const size_t tag = *at;
      const size_t kind = tag & 3;
      const size_t length = kElements[tag].length;
      const size_t trailer = load<uint16_t>(at + 1) & (0x0000ffff00ff0000 >> (16 * kind));
      const size_t offset = kElements[tag].offset + trailer;
      if (offset > static_cast<size_t>(to - first)) [[unlikely]]
        break;
      if (length > offset) [[unlikely]] {
        if (kind == kLiteral || offset == 0) break;
        to = copy_match(to, offset, length, last_out + kMargin);
        at += 1 + kind;
        continue;
      }
      const uintptr_t literal = -static_cast<uintptr_t>(kind == kLiteral);
      const auto* from =
          reinterpret_cast<const uint8_t*>((reinterpret_cast<uintptr_t>(at + 1) & literal) |
                                           (reinterpret_cast<uintptr_t>(to - offset) & ~literal));
      move_bytes<16>(to, from);
      if (length > 16) [[unlikely]]
        move_bytes<48>(to + 16, from + 16);
      to += length;
      at += 1 + kind + (((tag >> 2) + 1) & literal);
    } while (at < last_in && to < last_out);
    in = at;
    out = to;
  }
};

uint8_t* put_literal_tag(uint8_t* to, size_t length) {
  const auto last = static_cast<uint32_t>(length - 1);
  if (last < 60) return store<uint8_t>(to, last << 2);
  const int bytes = (std::bit_width(last) + 7) / 8;
  to = store<uint8_t>(to, (59 + bytes) << 2);
  store(to, last);
  return to + bytes;
}

uint8_t* put_copy(uint8_t* to, size_t offset, size_t length) {
  while (length > 64) [[unlikely]] {
    // At least 4 bytes are left for the last element.
    const size_t part = length >= 68 ? 64 : 60;
    store<uint32_t>(to, kCopy2 | (part - 1) << 2 | offset << 8);
    to += 3;
    length -= part;
  }
  const uint32_t is_short = -static_cast<uint32_t>((length < 12) & (offset < 2048));
  const uint32_t tag = ((kCopy1 | (length - 4) << 2 | (offset >> 8) << 5) & is_short) |
                       ((kCopy2 | (length - 1) << 2) & ~is_short);
  store<uint32_t>(to, tag | offset << 8);
  return to + 3 - (is_short & 1);
}

}  // namespace

void decode_snappy(In in, Out out) {
  Decoder decoder{in.data(), in.data() + in.size(), out.data(), out.data(),
                  out.data() + out.size()};
  if (decoder.take_varint() != out.size()) corrupt("snappy");
  while (decoder.in < decoder.in_end) {
    decoder.common_elements();
    decoder.one_element();
  }
  if (decoder.out != decoder.out_end) corrupt("snappy");
}

size_t encode_snappy(In in, Out out, int) {
  expect(in.size() <= UINT32_MAX, "at most 4 GiB for snappy");
  uint8_t* to = out.data();
  size_t size = in.size();
  for (; size >= 0x80; size >>= 7) *to++ = static_cast<uint8_t>(size | 0x80);
  *to++ = static_cast<uint8_t>(size);
  const In rest =
      find_matches(in, [&to](const uint8_t* literal, size_t count, size_t offset, size_t length) {
        if (count > 0) to = copy_literal(put_literal_tag(to, count), literal, count);
        to = put_copy(to, offset, length);
      });
  if (!rest.empty()) to = std::ranges::copy(rest, put_literal_tag(to, rest.size())).out;
  return to - out.data();
}

}  // namespace sunbear::codecs
