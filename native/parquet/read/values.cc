#include "parquet/read/values.h"

#include "core/text_builder.h"
#include "kernels/gather.h"
#include "parquet/read/delta.h"
#include "parquet/read/hybrid.h"
#include "simd/masks.h"

namespace sunbear::parquet::reader {
namespace {

/// Values of one size, whose bytes are `cells`.
Array fixed_array(Physical physical, Buffer cells, int64_t count) {
  if (physical.type != Type::Text) {
    return {.type = physical.type,
            .length = count,
            .nulls = is_float(physical.type) ? Array::kUncounted : 0,
            .values = std::move(cells)};
  }
  const Buffer offsets = Buffer::of<int64_t>(count + 1);
  for (int64_t i = 0; i <= count; ++i) offsets.as<int64_t>()[i] = i * physical.size;
  return {.type = Type::Text, .length = count, .values = offsets, .bytes = std::move(cells)};
}

Values plain_fixed(Physical physical, Bytes bytes) {
  return [=](int64_t count) mutable {
    const Bytes cells = bytes.take(count * physical.size);
    return fixed_array(physical, Buffer::copy_of(cells.data(), cells.size()), count);
  };
}

Values plain_booleans(Bytes bytes) {
  return [=, first = int64_t{0}](int64_t count) mutable {
    require(first + count <= 8 * std::ssize(bytes), "more values in a page");
    const Buffer map = Buffer::copy_of(bytes.data() + first / 8, (first % 8 + count + 7) / 8);
    const int64_t shift = std::exchange(first, first + count) % 8;
    return Array::of_bits(bits::slice(map, shift, count), count);
  };
}

Values plain_text(Bytes bytes) {
  return [=](int64_t count) mutable {
    require(count <= std::ssize(bytes) / 4, "more values in a page");
    Array text{.type = Type::Text, .length = count, .values = Buffer::of<int64_t>(count + 1)};
    int64_t* offsets = text.data<int64_t>();
    const uint8_t* in = bytes.data();
    Bytes rest = bytes;
    int64_t total = offsets[0] = 0;
    for (int64_t i = 0; i < count; ++i) offsets[i + 1] = total += rest.sized().size();
    bytes = rest;

    text.bytes = Buffer::allocate(total);
    char* out = text.bytes.as<char>();
    for (int64_t i = 0; i < count; ++i) {
      // A copy of a fixed size is inlined, and both sides are padded.
      const int64_t start = offsets[i], size = offsets[i + 1] - start;
      if (size <= 32)
        std::memcpy(out + start, in + start + 4 * (i + 1), 32);
      else
        std::memcpy(out + start, in + start + 4 * (i + 1), size);
    }
    return text;
  };
}

Values run_booleans(Bytes bytes) {
  return [runs = Hybrid(bytes.sized(), 1)](int64_t count) mutable {
    const Buffer flags = Buffer::of<uint32_t>(count);
    runs.read(flags.as<uint32_t>(), count);
    const auto is_true = [in = flags.as<uint32_t>()](int64_t i) { return in[i] != 0; };
    return Array::of_bits(simd::bitmap_of(count, is_true), count);
  };
}

template <class T>
Buffer read_deltas(Deltas& deltas, int64_t count) {
  Buffer numbers = Buffer::of<T>(count);
  deltas.read(numbers.as<T>(), count);
  return numbers;
}

Values delta_integers(Physical physical, Bytes bytes) {
  const auto read = physical.size == 4 ? read_deltas<uint32_t> : read_deltas<uint64_t>;
  return [=, deltas = Deltas(bytes)](int64_t count) mutable {
    return fixed_array(physical, read(deltas, count), count);
  };
}

/// All the sizes, and then all the bytes.
Values delta_sized_text(Bytes bytes) {
  Deltas deltas(bytes);
  return [=, rest = deltas.following()](int64_t count) mutable {
    const Buffer sizes = read_deltas<uint32_t>(deltas, count);
    Array text{.type = Type::Text, .length = count, .values = Buffer::of<int64_t>(count + 1)};
    int64_t total = text.data<int64_t>()[0] = 0;
    for (int64_t i = 0; i < count; ++i)
      text.data<int64_t>()[i + 1] = total += sizes.as<uint32_t>()[i];
    text.bytes = Buffer::copy_of(rest.take(total).data(), total);
    return text;
  };
}

/// How much of the value before each one starts with, and then the rest of each.
Values delta_prefixed_text(Physical physical, Bytes bytes) {
  Deltas deltas(bytes);
  return [=, suffixes = delta_sized_text(deltas.following()),
          last = std::string()](int64_t count) mutable {
    const Buffer prefixes = read_deltas<uint32_t>(deltas, count);
    const Array ends = suffixes(count);
    TextBuilder text(count, ends.data<int64_t>()[count]);
    for (int64_t i = 0; i < count; ++i) {
      require(prefixes.as<uint32_t>()[i] <= last.size(), "a prefix of the value before");
      last.resize(prefixes.as<uint32_t>()[i]);
      last.append(ends.plain_text(i));
      require(physical.size == 0 || std::ssize(last) == physical.size, "values of one size");
      text.append(last);
    }
    return std::move(text).finish();
  };
}

/// `kSize` is the `size`, or 0 if that is not one that the compiler should vectorise for.
template <int kSize>
void interleave(const uint8_t* streams, int64_t stride, int64_t size, int64_t count, uint8_t* out) {
  simd::vectorized([=](auto) {
    const int64_t bytes = kSize > 0 ? kSize : size;
#pragma GCC ivdep
    for (int64_t i = 0; i < count; ++i) {
      for (int64_t k = 0; k < bytes; ++k) out[i * bytes + k] = streams[k * stride + i];
    }
  });
}

/// The first byte of every value, then the second, and so on.
Values split_streams(Physical physical, Bytes bytes) {
  const int64_t size = physical.size, stride = bytes.size() / size;
  require(bytes.size() % size == 0, "streams of one length");
  const auto join = size == 4 ? interleave<4> : size == 8 ? interleave<8> : interleave<0>;
  return [=, first = bytes.take(stride)](int64_t count) mutable {
    const uint8_t* streams = first.take(count).data();
    const Buffer cells = Buffer::allocate(count * size);
    join(streams, stride, size, count, cells.as<uint8_t>());
    return fixed_array(physical, cells, count);
  };
}

}  // namespace

Values open_values(Physical physical, Encoding encoding, Bytes bytes) {
  const Type type = physical.type;
  switch (encoding) {
    case Encoding::Plain:
      if (physical.size > 0) return plain_fixed(physical, bytes);
      return type == Type::Bool ? plain_booleans(bytes) : plain_text(bytes);
    case Encoding::Rle:
      if (type == Type::Bool) return run_booleans(bytes);
      break;
    case Encoding::DeltaBinaryPacked:
      if (is_integer(type)) return delta_integers(physical, bytes);
      break;
    case Encoding::DeltaLengthByteArray:
      if (type == Type::Text && physical.size == 0) return delta_sized_text(bytes);
      break;
    case Encoding::DeltaByteArray:
      if (type == Type::Text) return delta_prefixed_text(physical, bytes);
      break;
    case Encoding::ByteStreamSplit:
      if (physical.size > 0) return split_streams(physical, bytes);
      break;
    default: break;
  }
  fail(Error::Kind::Parser, "expected an encoding of the column's type, found number " +
                                std::to_string(static_cast<int>(encoding)));
}

Values open_codes(const Array& dictionary, Bytes bytes) {
  const int width = bytes.byte();
  return [=, runs = Hybrid(bytes, width)](int64_t count) mutable {
    const Array codes = Array::of<Position>(count);
    runs.read(codes.data<uint32_t>(), count);
    const auto is_entry = [in = codes.data<uint32_t>(),
                           size = static_cast<uint32_t>(dictionary.length)](int64_t i) {
      return in[i] < size;
    };
    require(simd::all_of<uint32_t>(count, is_entry), "codes that are in the dictionary");
    if (!dictionary.dictionary || dictionary.dictionary->length < dictionary.length)
      return take(dictionary, positions_in(codes));
    // No entry is repeated, so the file's codes are ours.
    return Array{.type = Type::Text,
                 .length = count,
                 .values = codes.values,
                 .dictionary = dictionary.dictionary};
  };
}

}  // namespace sunbear::parquet::reader
