// Arrays with a fixed number of bits to a cell. Most are our own layout, and are used as they lie.
#include <cmath>

#include "ipc/field.h"
#include "kernels/decimal.h"
#include "kernels/functions/each_cell.h"
#include "text/parse_number.h"
#include "text/print_time.h"

namespace sunbear::ipc {
namespace {

constexpr int64_t kSecondsPerDay = 86'400;

Array nulls(const Cursor& at) { return Array::missing(Type::Text, at.rows.count); }

Array booleans(const Cursor& at) {
  Array cells = Array::of_bits(at.bitmap(1), at.rows.count);
  cells.set_validity(at.validity());
  return cells;
}

Array numbers(const Cursor& at) {
  const Type type = at["type"].type();
  Array cells{.type = type,
              .length = at.rows.count,
              .nulls = is_float(type) ? Array::kUncounted : 0,
              .values = at.fixed(1, size_of(type))};
  const Buffer validity = at.validity();
  // Missing floats are overwritten with NaN, and other threads may be reading an unpacked buffer.
  if (validity && is_float(type) && cells.values.is_shared())
    cells.values = Buffer::copy_of(cells.data<char>(), cells.length * size_of(type));
  cells.set_validity(validity);
  return cells;
}

template <class T, class Stored, class Convert>
Array converted(const Cursor& at, Convert convert) {
  const Buffer stored = at.fixed(1, sizeof(Stored));
  Array cells = Array::of<T>(at.rows.count);
  std::transform(stored.as<Stored>(), stored.as<Stored>() + cells.length, cells.data<T>(), convert);
  cells.set_validity(at.validity());
  return cells;
}

Array halves(const Cursor& at) {
  return converted<float, uint16_t>(at, [](uint32_t half) {
    // The same bits, in a float whose exponent is then brought to scale.
    const uint32_t rest = (half & 0x7fff) << 13;
    const float size = (half & 0x7c00) == 0x7c00 ? std::bit_cast<float>(rest | 0x7f800000)
                                                 : std::bit_cast<float>(rest) * 0x1p112f;
    return half & 0x8000 ? -size : size;
  });
}

Array days(const Cursor& at) {
  return converted<int64_t, int32_t>(at, [](int64_t day) { return day * kSecondsPerDay * 1000; });
}

Array times(const Cursor& at) {
  const int64_t per_second = ticks_per_second(at.field.spec);
  const auto detail = static_cast<text::TimeDetail>(1 + std::lround(std::log10(per_second)) / 3);
  const Buffer ticks = at.integers(1, at["size"].count());
  return at.write_cells([&](TextBuilder& out, int64_t i) {
    const int64_t time = ticks.as<int64_t>()[i];
    require(time >= 0 && time / per_second <= kSecondsPerDay, "a time of day");
    char room[text::kTimeRoom];
    out.write({room + sizeof "1970-01-01", text::print_time(room, time, per_second, detail)});
  });
}

/// A little-endian integer of 4 to 32 bytes in two's complement, as digits with `scale` decimals.
std::string decimal_text(const char* cell, int64_t size, int64_t scale) {
  uint32_t words[8];
  const std::span number(words, size / 4);
  std::memcpy(words, cell, size);
  const bool negative = number.back() >> 31;
  if (bool carry = negative) {
    for (uint32_t& word : number) carry = (word = ~word + carry) == 0 && carry;
  }
  const auto is_zero = [&] { return std::ranges::all_of(number, std::logical_not()); };
  std::string text(is_zero() ? 0 : std::max<int64_t>(-scale, 0), '0');
  for (int64_t place = 0; !is_zero() || place <= std::max<int64_t>(scale, 0); ++place) {
    uint64_t rest = 0;
    for (auto word = number.rbegin(); word != number.rend(); ++word) {
      rest = rest << 32 | *word;
      *word = static_cast<uint32_t>(rest / 10);
      rest %= 10;
    }
    if (place == scale && scale > 0) text += '.';
    text += static_cast<char>('0' + rest);
  }
  if (negative) text += '-';
  return {text.rbegin(), text.rend()};
}

/// The cells of an array of decimals.
class Decimals {
 public:
  explicit Decimals(const Cursor& at) : size_(at["size"].count()), scale_(at["scale"].integer()) {
    expect(size_ >= 4 && size_ <= 32 && size_ % 4 == 0 && std::abs(scale_) <= 400, "a decimal");
    bytes_ = at.fixed(1, size_);
  }

  int64_t scale() const { return scale_; }
  std::string text(int64_t i) const { return decimal_text(cell(i), size_, scale_); }

  /// Nothing if they take more than 128 bits.
  std::optional<decimal::Digits> digits(int64_t i) const {
    const char sign = static_cast<int8_t>(cell(i)[size_ - 1]) < 0 ? '\xff' : 0;
    decimal::Digits digits = sign == 0 ? 0 : -1;
    std::memcpy(&digits, cell(i), std::min<int64_t>(size_, 16));
    const std::string_view high(cell(i) + 16, std::max<int64_t>(size_ - 16, 0));
    if ((digits < 0) != (sign != 0) || high.find_first_not_of(sign) != high.npos) return {};
    return digits;
  }

 private:
  const char* cell(int64_t i) const { return bytes_.as<char>() + i * size_; }

  int64_t size_;
  int64_t scale_;
  Buffer bytes_;
};

Array decimals_as_text(const Cursor& at) {
  const Decimals cells(at);
  return at.write_cells([&](TextBuilder& out, int64_t i) { out.write(cells.text(i)); });
}

Array decimals_as_floats(const Cursor& at) {
  constexpr decimal::Digits kExact = int64_t{1} << 53;
  const Decimals cells(at);
  // One division of two exact doubles is rounded correctly.
  const bool divides = cells.scale() >= 0 && cells.scale() <= 22;
  const double divisor = divides ? decimal::power_of_ten(cells.scale()) : 1;
  Array floats = Array::of<double>(at.rows.count);
  for (int64_t i = 0; i < floats.length; ++i) {
    const decimal::Digits digits = cells.digits(i).value_or(kExact);
    floats.data<double>()[i] = divides && digits < kExact && digits > -kExact
                                   ? static_cast<int64_t>(digits) / divisor
                                   : text::parse_double(cells.text(i)).value_or(NAN);
  }
  floats.set_validity(at.validity());
  return floats;
}

Array decimals(const Cursor& at) {
  constexpr decimal::Digits kLimit = decimal::power_of_ten(decimal::kMostDigits);
  const Decimals cells(at);
  expect(cells.scale() >= -decimal::kMostDigits, "a scale that 38 digits hold");
  const decimal::Digits factor = decimal::power_of_ten(-cells.scale());
  const decimal::Digits limit = kLimit / factor;
  return at.write_cells([&](TextBuilder& out, int64_t i) {
    const decimal::Digits digits = cells.digits(i).value_or(kLimit);
    require(digits < limit && digits > -limit, "decimals that have no more digits than their type");
    out.write({decimal::encode(digits * factor).data(), sizeof(decimal::Bytes)});
  });
}

}  // namespace

std::span<const Layout> number_layouts() {
  static constexpr Layout kLayouts[] = {
      {"nulls", 0, nulls},
      {"booleans", 0, booleans},
      {"numbers", 0, numbers},
      {"halves", 0, halves},
      {"days", 0, days},
      {"times", 0, times},
      {"decimals", 0, decimals},
      {"decimalsAsFloats", 0, decimals_as_floats},
      {"decimalsAsText", 0, decimals_as_text},
  };
  return kLayouts;
}

}  // namespace sunbear::ipc
