#include "parquet/read/conversions.h"

#include <algorithm>

#include "core/text_builder.h"
#include "kernels/decimal.h"
#include "kernels/functions/function.h"
#include "kernels/functions/object_cell.h"
#include "parquet/read/bytes.h"
#include "text/print_time.h"
#include "text/utf8.h"

namespace sunbear::parquet::reader {
namespace {

constexpr int64_t kSecondsPerDay = 86'400;

/// An array of `Out`, from each value as an `In`.
template <class Out, class In, class Convert>
Array numbers_from(const Array& values, Convert convert) {
  expect(values.type == type_of<In>(), "the type that a conversion takes");
  const Array result = Array::of<Out>(values.length);
  for (int64_t i = 0; i < values.length; ++i) result.data<Out>()[i] = convert(values.at<In>(i));
  return result;
}

template <class In, class Write>
Array text_from(const Array& values, Write write) {
  expect(values.type == type_of<In>(), "the type that a conversion takes");
  TextBuilder out(values.length);
  for (int64_t i = 0; i < values.length; ++i) {
    write(out, values.at<In>(i));
    out.end_cell();
  }
  return std::move(out).finish();
}

int64_t ticks_per_second(const Spec& step) {
  const int64_t ticks = step["perSecond"].count();
  expect(ticks == 1 || ticks == 1'000 || ticks == 1'000'000 || ticks == 1'000'000'000, "a unit");
  return ticks;
}

Array as_unsigned(const Array& values, const Spec&) {
  expect(values.type == Type::Int32 || values.type == Type::Int64, "physical integers");
  return {.type = values.type == Type::Int32 ? Type::UInt32 : Type::UInt64,
          .length = values.length,
          .values = values.values};
}

Array as_text(const Array& values, const Spec&) {
  expect(values.type == Type::Text && !values.dictionary, "byte arrays");
  const int64_t* offsets = values.data<int64_t>();
  const int64_t end = offsets[values.length];
  const std::string_view all(values.bytes.as<char>(), end);
  bool valid = text::valid_utf8_prefix(all) == all.size();
  // The whole may be well formed even though a character is split between two cells.
  for (int64_t i = 0; i < values.length && offsets[i] < end; ++i)
    valid &= (all[offsets[i]] & 0xc0) != 0x80;
  require(valid, "text in UTF-8");
  return values;
}

Array as_bytes(const Array& values, const Spec&) {
  return text_from<std::string_view>(values, [](TextBuilder& out, std::string_view bytes) {
    object::write_tag(out, object::Tag::Bytes);
    out.write(bytes);
  });
}

/// From days to milliseconds.
Array as_date(const Array& values, const Spec&) {
  return numbers_from<int64_t, int32_t>(values,
                                        [](int64_t days) { return days * kSecondsPerDay * 1000; });
}

/// From milliseconds, which is how seconds are stored.
Array as_seconds(const Array& values, const Spec&) {
  return numbers_from<int64_t, int64_t>(values, [](int64_t ticks) { return ticks / 1000; });
}

/// Nanoseconds of the day, and then its Julian number.
Array as_int96(const Array& values, const Spec& step) {
  constexpr int64_t kJulianEpoch = 2'440'588;
  const int64_t per_second = ticks_per_second(step);
  return numbers_from<int64_t, std::string_view>(values, [=](std::string_view cell) {
    expect(cell.size() == 12, "INT96");
    const int64_t days = load<int32_t>(cell.data() + 8) - kJulianEpoch;
    const __int128 ticks = __int128{days * kSecondsPerDay} * per_second +
                           load<int64_t>(cell.data()) / (1'000'000'000 / per_second);
    require(ticks == static_cast<int64_t>(ticks),
            "a time that fits its unit: nanoseconds go from 1677 to 2262. For others, pass "
            "{ coerceInt96TimestampUnit: 'us' }");
    return static_cast<int64_t>(ticks);
  });
}

Array as_clock(const Array& values, const Spec& step) {
  constexpr size_t kDate = sizeof "1970-01-01";
  const int64_t per_second = ticks_per_second(step);
  const text::TimeDetail detail = text::detail_of(1, per_second);
  return text_from<int64_t>(values, [=](TextBuilder& out, int64_t ticks) {
    require(ticks >= 0 && ticks <= kSecondsPerDay * per_second, "a time within a day");
    char time[text::kTimeRoom];
    const char* end = text::print_time(time, ticks, per_second, detail);
    if (ticks == kSecondsPerDay * per_second) std::memcpy(time + kDate, "24", 2);
    out.write({time + kDate, end});
  });
}

Array as_half(const Array& values, const Spec&) {
  return numbers_from<float, std::string_view>(values, [](std::string_view cell) {
    expect(cell.size() == 2, "float16");
    const uint32_t half = load<uint16_t>(cell.data());
    const uint32_t fields = (half & 0x7fff) << 13;
    const float size = (half & 0x7c00) == 0x7c00 ? std::bit_cast<float>(fields | 0x7f800000)
                                                 : std::bit_cast<float>(fields) * 0x1p112f;
    return half & 0x8000 ? -size : size;
  });
}

/// A big-endian integer of at most `most` bytes, once those that only repeat its sign are dropped.
std::string_view significant(std::string_view bytes, size_t most) {
  require(!bytes.empty(), "a decimal");
  for (; bytes.size() > most; bytes.remove_prefix(1))
    require(static_cast<int8_t>(bytes[0]) == static_cast<int8_t>(bytes[1]) >> 7,
            "a decimal within its precision");
  return bytes;
}

decimal::Digits digits_of(int64_t value) { return value; }
decimal::Digits digits_of(std::string_view cell) {
  const std::string_view bytes = significant(cell, 16);
  decimal::Digits digits = static_cast<int8_t>(bytes[0]);
  for (const char byte : bytes.substr(1)) digits = digits << 8 | static_cast<uint8_t>(byte);
  return digits;
}

/// With up to 15 digits both operands are exact, so the quotient is the nearest number.
Array as_decimal_number(const Array& values, const Spec& step) {
  expect(step["scale"].count() <= decimal::kMostDigits, "a scale");
  const double divisor = decimal::power_of_ten(step["scale"].count());
  return visit_among<int32_t, int64_t, std::string_view>(values.type, [&]<class T>(T) {
    return numbers_from<double, T>(values, [=](T cell) {
      const decimal::Digits digits = digits_of(cell);
      require(digits == static_cast<int64_t>(digits), "a decimal within its precision");
      return static_cast<int64_t>(digits) / divisor;
    });
  });
}

Array as_decimal(const Array& values, const Spec&) {
  constexpr decimal::Digits kLimit = decimal::power_of_ten(decimal::kMostDigits);
  return visit_among<int32_t, int64_t, std::string_view>(values.type, [&]<class T>(T) {
    return text_from<T>(values, [](TextBuilder& out, T cell) {
      const decimal::Digits digits = digits_of(cell);
      require(digits > -kLimit && digits < kLimit, "a decimal within its precision");
      out.write({decimal::encode(digits).data(), sizeof(decimal::Bytes)});
    });
  });
}

/// Decimals of up to 256 bits, which no type of ours holds, by long division.
Array as_decimal_text(const Array& values, const Spec& step) {
  const size_t scale = step["scale"].count();
  expect(scale <= 2 * decimal::kMostDigits, "a scale");
  return text_from<std::string_view>(values, [=](TextBuilder& out, std::string_view cell) {
    const std::string_view bytes = significant(cell, 32);
    std::vector<uint8_t> rest(bytes.begin(), bytes.end());
    if (rest[0] >= 0x80) {
      out.write("-");
      for (uint8_t& byte : rest) byte = ~byte;
      for (size_t i = rest.size(); i > 0 && ++rest[i - 1] == 0;) --i;
    }
    std::string digits;
    while (digits.size() <= scale || std::ranges::any_of(rest, std::identity())) {
      int carried = 0;
      for (uint8_t& byte : rest) {
        carried = carried << 8 | byte;
        byte = carried / 10;
        carried %= 10;
      }
      digits.push_back('0' + carried);
    }
    if (scale > 0) digits.insert(scale, 1, '.');
    std::ranges::reverse(digits);
    out.write(digits);
  });
}

constexpr struct {
  std::string_view name;
  Array (*convert)(const Array& values, const Spec& step);
} kConversions[] = {
    {"bytes", as_bytes},
    {"clock", as_clock},
    {"date", as_date},
    {"decimal", as_decimal},
    {"decimalNumber", as_decimal_number},
    {"decimalText", as_decimal_text},
    {"half", as_half},
    {"int96", as_int96},
    {"seconds", as_seconds},
    {"text", as_text},
    {"unsigned", as_unsigned},
};

}  // namespace

Array converted(Array values, const Spec& steps) {
  for (const Spec& step : steps.list()) {
    const int64_t length = values.length;
    values = step["as"].is_null() ? function_named(step["fn"].text())({&values, 1}, step)
                                  : step["as"].choose(kConversions).convert(values, step);
    expect(values.length == length, "a step that keeps the rows");
  }
  return values;
}

}  // namespace sunbear::parquet::reader
