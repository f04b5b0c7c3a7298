#include "core/array.h"

#include "simd/masks.h"

namespace sunbear {
namespace {

template <class T>
Bounds bounds_of(const Array& array) {
  const T* cells = array.data<T>();
  const int64_t length = array.length;
  const uint8_t* valid = array.valid_bits();
  return simd::vectorized([=](auto) {
    T low = std::numeric_limits<T>::max();
    T high = std::numeric_limits<T>::min();
    const auto see = [&](T cell) {
      low = std::min(low, cell);
      high = std::max(high, cell);
    };
    for (int64_t first = 0; first < length;) {
      const int64_t size = valid ? std::min<int64_t>(64, length - first) : length;
      const uint64_t present = valid ? bits::word(valid, first / 64) : ~uint64_t{0};
      if (present == ~uint64_t{0}) {
        for (int64_t i = 0; i < size; ++i) see(cells[first + i]);
      } else if (const uint64_t within = present & bits::lowest(size)) {
        // A missing cell reads as one that is present, so that the loop has no branch.
        const T stand_in = cells[first + std::countr_zero(within)];
        for (int64_t i = 0; i < size; ++i) {
          const T keep = -static_cast<T>(present >> i & 1);
          see((cells[first + i] & keep) | (stand_in & ~keep));
        }
      }
      first += size;
    }
    return low > high ? Bounds{} : Bounds{static_cast<int64_t>(low), static_cast<int64_t>(high)};
  });
}

void count_validity(Array& array, Buffer map) {
  array.nulls = map ? array.length - bits::count_set(map.as<uint8_t>(), array.length) : 0;
  array.validity = array.nulls > 0 ? std::move(map) : Buffer();
}

}  // namespace

Array Array::allocate(Type type, int64_t length) {
  if (type == Type::Bool) return of_bits(bits::allocate(length), length);
  return {.type = type,
          .length = length,
          .nulls = is_float(type) ? kUncounted : 0,
          .values = Buffer::allocate(length * size_of(type))};
}

Array Array::of_bits(Buffer bits, int64_t length) {
  return {.type = Type::Bool, .length = length, .values = std::move(bits)};
}

Array Array::missing(Type type, int64_t length) {
  Array array{.type = type, .length = length};
  if (type == Type::Text) {
    array.values = Buffer::filled((length + 1) * sizeof(int64_t), 0);
    array.bytes = Buffer::allocate(0);
  } else if (type == Type::Bool) {
    array.values = bits::filled(length, false);
  } else {
    array.values =
        Buffer::filled(length * size_of(type), is_float(type) ? 0xff : 0);  // 0xff... is a NaN
  }
  count_validity(array, bits::filled(length, false));
  return array;
}

void Array::set_validity(Buffer map) {
  if (!is_float(type)) return count_validity(*this, std::move(map));
  if (!map) return;
  visit_among<double, float>(type, [&]<class T>(T) {
    bits::for_each<false>(map.as<uint8_t>(), length, [cells = data<T>()](int64_t i) {
      cells[i] = std::numeric_limits<T>::quiet_NaN();
    });
  });
  nulls = kUncounted;
  validity = {};
}

Array Array::slice(int64_t offset, int64_t count) const {
  expect(offset >= 0 && count >= 0 && offset <= length - count, "a slice within its array");
  Array part = *this;
  if (count == length) return part;
  part.length = count;
  if (type == Type::Bool)
    part.values = bits::slice(values, offset, count);
  else if (type == Type::Text)
    part.values = values.from(offset * (dictionary ? 4 : 8));
  else
    part.values = values.from(offset * size_of(type));
  if (validity) count_validity(part, bits::slice(validity, offset, count));
  return part;
}

int64_t Array::size_in_bytes() const {
  const int64_t bitmap = (length + 7) / 8;
  const int64_t valid = validity ? bitmap : 0;
  if (type == Type::Bool) return valid + bitmap;
  if (type != Type::Text) return valid + length * size_of(type);
  if (dictionary) return valid + length * 4;
  return valid + length * 8 + data<int64_t>()[length] - data<int64_t>()[0];
}

Array counted(Array array) {
  if (array.nulls != Array::kUncounted) return array;
  visit_among<double, float>(array.type, [&]<class T>(T) {
    const T* cells = array.data<T>();
    const auto present = [=](int64_t i) { return cells[i] == cells[i]; };
    const bool complete = simd::all_of<T>(array.length, present);
    count_validity(array, complete ? Buffer() : simd::bitmap_of(array.length, present));
  });
  return array;
}

Array sealed(Array array) {
  if (is_integer(array.type) && array.type != Type::UInt64 && !array.bounds) {
    array.bounds = visit_integer(array.type, [&]<class T>(T) { return bounds_of<T>(array); });
  }
  return counted(std::move(array));
}

Buffer both_valid(const Array& a, const Array& b) {
  if (!a.validity) return b.validity;
  if (!b.validity) return a.validity;
  return bits::from_words(a.length, [&](int64_t w) { return a.valid_word(w) & b.valid_word(w); });
}

}  // namespace sunbear
