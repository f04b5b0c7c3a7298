#include "kernels/gather.h"

#include <numeric>
#include <string>

#include "kernels/concat.h"
#include "simd/masks.h"

namespace sunbear {
namespace {

using Positions = std::span<const Position>;

constexpr size_t kLookAhead = 48;
/// A source smaller than this is in the cache, and prefetching it only costs instructions.
constexpr int64_t kCachedBytes = 512 << 10;

/// Calls `visit(i)` for each of `count` items, having prefetched `address(i)` a while before.
template <class Address, class Visit>
void prefetching(size_t count, bool worthwhile, Address address, Visit visit) {
  size_t i = 0;
  for (; worthwhile && i + kLookAhead < count; ++i) {
    __builtin_prefetch(address(i + kLookAhead));
    visit(i);
  }
#pragma GCC unroll 4
  for (; i < count; ++i) visit(i);
}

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

/// Lengths first and bytes second, so that each pass waits on one cache miss a cell.
void take_text(const Array& values, Positions positions, Array& taken) {
  const size_t count = positions.size();
  const bool far = values.size_in_bytes() > kCachedBytes;
  const int64_t* offsets = values.data<int64_t>();
  const Position* at = positions.data();
  const Buffer scratch = Buffer::of<int64_t>(count);
  int64_t* starts = scratch.as<int64_t>();
  taken.values = Buffer::of<int64_t>(count + 1);
  int64_t* ends = taken.data<int64_t>();
  int64_t size = ends[0] = 0;
  prefetching(
      count, far, [=](size_t i) { return offsets + at[i]; },
      [=, &size](size_t i) {
        starts[i] = offsets[at[i]];
        ends[i + 1] = size += offsets[at[i] + 1] - starts[i];
      });

  taken.bytes = Buffer::allocate(size);
  const char* in = values.bytes.as<char>();
  prefetching(
      count, far, [=](size_t i) { return in + starts[i]; },
      [=, out = taken.bytes.as<char>()](size_t i) {
        // A fixed size is one instruction; what it copies too much lands on the next cell or
        // padding.
        const int64_t length = ends[i + 1] - ends[i];
        if (length <= 16)
          std::memcpy(out + ends[i], in + starts[i], 16);
        else if (length <= 64)
          std::memcpy(out + ends[i], in + starts[i], 64);
        else
          std::memcpy(out + ends[i], in + starts[i], length);
      });
}

/// `positions` as Int32 below `rows`, with a harmless 0 where one is missing.
template <class T>
Array checked(const Array& positions, int64_t rows) {
  const T* in = positions.data<T>();
  const auto in_range = [=](int64_t i) { return in[i] >= 0 && in[i] < static_cast<T>(rows); };
  if (!simd::all_of<T>(positions.length, in_range)) {
    for_each_present<T>(positions, [&](int64_t i, T position) {
      if (in_range(i)) return;
      fail(Error::Kind::Index, "position " + std::to_string(position) + " is out of bounds for " +
                                   std::to_string(rows) + " rows");
    });
  }
  // Always a copy: JavaScript may overwrite a category's codes after they have been checked.
  const Array copy = Array::of<Position>(positions.length);
  simd::generate(copy.data<Position>(), copy.length, [=](int64_t i) {
    const std::make_unsigned_t<T> position = in[i];
    return position < static_cast<decltype(position)>(rows) ? position : 0;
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
    take_text(values, positions, taken);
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

Array gather(const Array& values, const Array& positions, int64_t width) {
  check_addressable(values.length);
  Array at = visit_among<int32_t, int64_t>(
      positions.type, [&]<class T>(T) { return checked<T>(positions, values.length / width); });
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

Array gather(const Column& column, const Array& positions) {
  check_addressable(column.rows());
  const Array at = visit_among<int32_t, int64_t>(
      positions.type, [&]<class T>(T) { return checked<T>(positions, column.rows()); });
  if (column.rows() == 0) return Array::missing(column.type(), at.length * column.width());

  // Each chunk gives its rows at once, and they are then put back in the order asked for.
  const Positions wanted = positions_in(at);
  std::vector<Position> order(wanted.size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::ranges::is_sorted(wanted))
    std::ranges::sort(order, {}, [&](Position i) { return wanted[i]; });
  std::vector<Array> parts;
  Array places = Array::of<Position>(at.length);
  for (size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    const size_t chunk = column.chunk_at(wanted[order[begin]]);
    const auto starts = column.starts().subspan(chunk);
    for (; end < order.size() && wanted[order[end]] < starts[1]; ++end)
      places.data<Position>()[order[end]] = end;
    const Array within =
        positions_of(end - begin, [&](int64_t i) { return wanted[order[begin + i]] - starts[0]; });
    parts.push_back(gather(column.chunks()[chunk], within, column.width()));
  }
  places.set_validity(positions.validity);
  return gather(concat(column.type(), parts, Context{}), places, column.width());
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
