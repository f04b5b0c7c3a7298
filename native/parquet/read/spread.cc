#include "parquet/read/spread.h"

namespace sunbear::parquet::reader {
namespace {

/// A byte of the bitmap at a time. A missing cell gets 0, which as a code is a valid one.
template <class T>
Buffer spread_numbers(const T* in, const uint8_t* valid, int64_t length) {
  constexpr int kBlock = 8;
  Buffer cells = Buffer::of<T>(length);
  T* out = cells.as<T>();
  for (int64_t first = 0; first < length; first += kBlock, out += kBlock) {
    const unsigned present = valid[first / kBlock];
    if (present == 0xff) {
      std::memcpy(out, in, kBlock * sizeof(T));
      in += kBlock;
      continue;
    }
    for (int i = 0; i < kBlock; ++i) {
      const T bit = present >> i & 1;
      out[i] = *in & -bit;
      in += bit;
    }
  }
  return cells;
}

}  // namespace

Array spread(Array dense, const Buffer& validity, int64_t length) {
  if (dense.length == length) return dense;
  if (dense.length == 0) return Array::missing(dense.type, length);
  const uint8_t* valid = validity.as<uint8_t>();
  Array cells{
      .type = dense.type, .length = length, .bytes = dense.bytes, .dictionary = dense.dictionary};
  int64_t next = 0;
  if (dense.type == Type::Bool) {
    cells.values = bits::from_test(
        length, [&](int64_t i) { return bits::get(valid, i) && dense.bit(next++); });
  } else if (dense.type == Type::Text && !dense.dictionary) {
    cells.values = Buffer::of<int64_t>(length + 1);
    const int64_t* in = dense.data<int64_t>();
    int64_t* offsets = cells.data<int64_t>();
    offsets[0] = in[0];
    for (int64_t i = 0; i < length; ++i) offsets[i + 1] = in[next += bits::get(valid, i)];
  } else {
    cells.values = visit_size(dense.dictionary ? Type::Int32 : dense.type, [&]<class T>(T) {
      return spread_numbers(dense.data<T>(), valid, length);
    });
  }
  cells.set_validity(validity);
  return cells;
}

}  // namespace sunbear::parquet::reader
