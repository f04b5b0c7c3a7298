#include "kernels/gather.h"

#include <string>

#include "kernels/far_reads.h"
#include "simd/masks.h"

namespace sunbear {
namespace {

using namespace far_reads;
using Positions = std::span<const Position>;

template <class T>
Buffer take_numbers(const Array& values, Positions positions) {
  Buffer taken = Buffer::of<T>(positions.size());
  const T* in = values.data<T>();
  const Position* at = positions.data();
  prefetching(
      positions.size(), values.length * int64_t{sizeof(T)} > kCachedBytes,
      [=](size_t i) { return in + at[i]; },
      [=, out = taken.as<T>()](size_t i) { out[i] = in[at[i]]; });
  return taken;
}

Buffer take_bits(const uint8_t* map, Positions positions) {
  return bits::from_test(positions.size(), [=](int64_t i) { return bits::get(map, positions[i]); });
}

Array take_text(const Array& values, Positions positions) {
  const auto place = [offsets = values.data<int64_t>(), bytes = values.bytes.as<char>(),
                      at = positions.data()](size_t i) {
    return TextPlace{offsets + at[i], bytes};
  };
  return copy_text(positions.size(), values.size_in_bytes() > kCachedBytes, place);
}

template <class T>
Array checked(const Array& positions, int64_t rows) {
  using Unsigned = std::make_unsigned_t<T>;
  // Always a copy: JavaScript may overwrite a category's codes after they have been checked.
  const Array copy = Array::of<Position>(positions.length);
  const bool suspect =
      simd::vectorized([in = positions.data<Unsigned>(), out = copy.data<Position>(),
                        count = copy.length, limit = static_cast<Unsigned>(rows)](auto) {
        Unsigned outside = 0;
#pragma GCC ivdep
        for (int64_t i = 0; i < count; ++i) {
          const Unsigned position = in[i];
          const Unsigned within = -static_cast<Unsigned>(position < limit);
          outside |= ~within;
          out[i] = position & within;
        }
        return outside != 0;
      });
  if (!suspect) return copy;
  for_each_present<T>(positions, [&](int64_t, T position) {
    if (position >= 0 && position < rows) return;
    fail(Error::Kind::Index, "position " + std::to_string(position) + " is out of bounds for " +
                                 std::to_string(rows) + " rows");
  });
  return copy;
}

Array cells_of_rows(Positions rows, int64_t width) {
  check_addressable(rows.size() * width);
  Array cells = Array::of<Position>(rows.size() * width);
  Position* out = cells.data<Position>();
  for (const Position row : rows) {
    for (int64_t j = 0; j < width; ++j) *out++ = static_cast<Position>(row * width + j);
  }
  return cells;
}

}  // namespace

Array take(const Array& values, Positions positions) {
  Array taken{.type = values.type,
              .length = static_cast<int64_t>(positions.size()),
              .dictionary = values.dictionary};
  if (values.type == Type::Bool) {
    taken.values = take_bits(values.data<uint8_t>(), positions);
  } else if (values.dictionary) {
    taken.values = take_numbers<uint32_t>(values, positions);
  } else if (values.type == Type::Text) {
    taken = take_text(values, positions);
  } else {
    taken.values =
        visit_size(values.type, [&]<class T>(T) { return take_numbers<T>(values, positions); });
  }
  if (values.nulls == 0) return taken;
  if (is_float(values.type))
    taken.nulls = Array::kUncounted;
  else
    taken.set_validity(take_bits(values.valid_bits(), positions));
  return taken;
}

Array checked_positions(const Array& positions, int64_t rows) {
  check_addressable(rows);
  return visit_among<int32_t, int64_t>(positions.type,
                                       [&]<class T>(T) { return checked<T>(positions, rows); });
}

Array gather(const Array& values, const Array& positions, int64_t width) {
  check_addressable(values.length);
  Array at = checked_positions(positions, values.length / width);
  if (values.length < width) return Array::missing(values.type, positions.length * width);
  if (width > 1) at = cells_of_rows(positions_in(at), width);
  Array taken = take(values, positions_in(at));
  if (positions.validity) {
    Array found{.length = taken.length};
    found.validity =
        repeat_each(Array::of_bits(positions.validity, positions.length), width).values;
    taken.set_validity(both_valid(taken, found));
  }
  return taken;
}

Array repeat_each(const Array& values, int64_t times) {
  if (times == 1) return values;
  check_addressable(times);
  check_addressable(values.length * times);
  Array at = Array::of<Position>(values.length * times);
  for (int64_t i = 0; i < values.length; ++i)
    std::fill_n(at.data<Position>() + i * times, times, i);
  return take(values, positions_in(at));
}

Array decoded(const Array& values) {
  if (!values.dictionary) return values;
  Array plain = take(*values.dictionary, positions_in(values));
  plain.nulls = values.nulls;
  plain.validity = values.validity;
  return plain;
}

Array codes_of(const Array& encoded) {
  Array codes = encoded;
  codes.type = Type::Int32;
  codes.bounds = Bounds{0, encoded.dictionary->length - 1};
  codes.dictionary = nullptr;
  return codes;
}

void check_addressable(int64_t count) {
  if (count <= kMaxPosition) return;
  fail(Error::Kind::Memory, "this step works on " + std::to_string(count) +
                                " cells at once, and the limit is " + std::to_string(kMaxPosition));
}

}  // namespace sunbear
