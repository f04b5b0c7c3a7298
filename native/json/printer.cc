#include "json/printer.h"

#include <array>

#include "json/syntax.h"
#include "kernels/functions/object_cell.h"
#include "text/calendar.h"
#include "text/print_number.h"
#include "text/print_time.h"

namespace sunbear::json {
namespace {

using object::Cell;
using object::Int128;
using object::Tag;
using Kind = Printer::Form::Kind;

constexpr int64_t kNano = object::kNanosecondsPerSecond;

constexpr struct {
  std::string_view name;
  Kind kind;
} kKinds[] = {{"plain", Kind::Plain},
              {"object", Kind::Object},
              {"time", Kind::Time},
              {"duration", Kind::Duration}};

/// What follows the backslash, for a byte that needs one. pandas escapes `/`, which keeps
/// `</script>` out of a page.
constexpr std::array<char, 256> kEscapes = [] {
  std::array<char, 256> escapes{};
  for (int control = 0; control < ' '; ++control) escapes[control] = 'u';
  for (const char* pair : {"\"\"", "\\\\", "//", "\bb", "\ff", "\nn", "\rr", "\tt"})
    escapes[static_cast<uint8_t>(pair[0])] = pair[1];
  return escapes;
}();

/// `print` is given `room` bytes, and returns the end of its text.
template <class Print>
void emit(TextBuilder& out, size_t room, Print print) {
  char* const start = out.reserve(room);
  out.advance(print(start) - start);
}

char* print_unit(char* out, uint32_t unit) {
  out = text::print(out, "\\u");
  for (int shift = 12; shift >= 0; shift -= 4) *out++ = "0123456789abcdef"[unit >> shift & 15];
  return out;
}

/// Takes the character that starts at `at`.
char* print_escaped(char* out, std::string_view text, size_t& at) {
  const auto lead = static_cast<uint8_t>(text[at++]);
  const int more = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : lead >= 0xc0 ? 1 : 0;
  uint32_t code = lead & (0x3f >> more);
  if (more == 0 || at + more > text.size()) return print_unit(out, 0xfffd);
  for (int i = 0; i < more; ++i) code = code << 6 | (text[at++] & 0x3f);
  if (code < 0x10000) return print_unit(out, code);
  code -= 0x10000;
  return print_unit(print_unit(out, 0xd800 | (code >> 10 & 0x3ff)), 0xdc00 | (code & 0x3ff));
}

/// A point and 3, 6 or 9 decimals.
char* print_fraction(char* out, int64_t nanoseconds, int64_t per_second) {
  if (per_second == 1) return out;
  text::print_unsigned(out, kNano + nanoseconds);
  *out = '.';
  return out + (per_second == kNano ? 10 : per_second == 1000 ? 4 : 7);
}

/// The quotient is floored.
std::pair<Int128, int64_t> divide(Int128 value, int64_t divisor) {
  const auto narrow = static_cast<int64_t>(value);
  const Int128 quotient = narrow == value ? narrow / divisor : value / divisor;
  const auto rest = static_cast<int64_t>(value - quotient * divisor);
  return {quotient - (rest < 0), rest < 0 ? rest + divisor : rest};
}

int64_t per_second_in(const Spec& spec) {
  const int64_t ticks = spec["perSecond"].integer_or(1);
  expect(ticks == 1 || ticks == 1000 || ticks == 1'000'000 || ticks == kNano, "a unit of time");
  return ticks;
}

/// Puts what `print` writes in quotes, unless it has them.
template <class Print>
void as_key(TextBuilder& out, Print print) {
  constexpr size_t kRoom = 256;
  char* const start = out.reserve(kRoom);
  print();
  if (*start == '"') return;
  std::memmove(start + 1, start, out.reserve(0) - start);
  *start = '"';
  out.advance(1);
  out.write("\"");
}

}  // namespace

Printer::Form::Form(const Spec& form)
    : kind(form["kind"].choose(kKinds).kind),
      per_second(per_second_in(form)),
      zoned(form["zoned"].flag()),
      is_key(form["isKey"].flag()) {}

Printer::Printer(const Spec& style)
    : ascii_(style["ascii"].flag()),
      iso_(style["iso"].flag()),
      per_second_(per_second_in(style)),
      indent_(std::min<int64_t>(style["indent"].count(), 100)),
      depth_(std::min<int64_t>(style["depth"].count(), 100)) {
  if (!style["decimals"].is_null()) decimals_ = std::min<int64_t>(style["decimals"].count(), 15);
}

void Printer::string(TextBuilder& out, std::string_view text) const {
  // A piece at a time, since each byte may become six.
  constexpr size_t kPiece = 4096;
  const uint8_t high = ascii_ ? 0x80 : 0;
  size_t at = 0;
  do {
    const size_t stop = std::min(text.size(), at + kPiece);
    emit(out, 6 * (stop - at) + 16, [&](char* next) {
      if (at == 0) *next++ = '"';
      while (at < stop) {
        const auto byte = static_cast<uint8_t>(text[at]);
        const char escape = kEscapes[byte];
        if ((escape | (byte & high)) == 0) [[likely]] {
          *next++ = text[at++];
        } else if (escape == 0) {
          next = print_escaped(next, text, at);
        } else {
          next =
              escape == 'u' ? print_unit(next, byte) : text::print(next, std::string{'\\', escape});
          ++at;
        }
      }
      if (at == text.size()) *next++ = '"';
      return next;
    });
  } while (at < text.size());
}

template <class T>
void Printer::number(TextBuilder& out, T value) const {
  emit(out, 2 * text::kNumberRoom, [&](char* next) {
    if constexpr (std::is_same_v<T, bool>) {
      return text::print(next, value ? "true" : "false");
    } else if constexpr (std::is_floating_point_v<T>) {
      if (!std::isfinite(value)) return text::print(next, "null");
      if (!decimals_ || std::abs(value) >= 1e16) return text::print_float(next, value);
      char* end =
          std::to_chars(next, next + 48, double{value}, std::chars_format::fixed, *decimals_).ptr;
      if (*decimals_ == 0) return text::print(end, ".0");
      while (end[-1] == '0' && end[-2] != '.') --end;
      return end;
    } else {
      return text::print_number(next, value);
    }
  });
}

void Printer::count(TextBuilder& out, Int128 nanoseconds) const {
  const Int128 ticks = divide(nanoseconds, kNano / per_second_).first;
  if (ticks != static_cast<int64_t>(ticks))
    fail(Error::Kind::Overflow, "toJson: a time does not fit 64 bits. Pass a coarser { dateUnit }");
  number(out, static_cast<int64_t>(ticks));
}

void Printer::time(TextBuilder& out, Int128 nanoseconds, bool zoned) const {
  if (!iso_) return count(out, nanoseconds);
  const auto [seconds, fraction] = divide(nanoseconds, kNano);
  emit(out, 2 * text::kTimeRoom, [&](char* next) {
    *next++ = '"';
    next = text::print_time(next, static_cast<int64_t>(seconds), 1, text::TimeDetail::Seconds);
    next[-9] = 'T';
    return text::print(print_fraction(next, fraction, per_second_), zoned ? "Z\"" : "\"");
  });
}

void Printer::duration(TextBuilder& out, Int128 nanoseconds) const {
  if (!iso_) return count(out, nanoseconds);
  const auto [all_seconds, fraction] = divide(nanoseconds, kNano);
  const auto [days, seconds] = divide(all_seconds, text::kSecondsPerDay);
  emit(out, 2 * text::kTimeRoom, [&](char* next) {
    next = text::print_number(text::print(next, "\"P"), static_cast<int64_t>(days));
    next = text::print_number(text::print(next, "DT"), seconds / 3600);
    next = text::print_number(text::print(next, "H"), seconds / 60 % 60);
    next = text::print_number(text::print(next, "M"), seconds % 60);
    int64_t needed = 1;
    while (fraction % (kNano / needed) != 0) needed *= 1000;
    return text::print(print_fraction(next, fraction, needed), "S\"");
  });
}

void Printer::new_line(TextBuilder& out, int depth) const {
  if (indent_ > 0) out.write(std::string("\n").append(indent_ * (depth_ + depth), ' '));
}

void Printer::key(TextBuilder& out, std::string_view bytes) const {
  const Tag tag = Cell(bytes).tag();
  if (tag == Tag::Text) return object(out, bytes, 0);
  if (tag == Tag::BigInt) return string(out, bytes.substr(1));
  if (tag > Tag::Text)
    fail(Error::Kind::DType, "toJson: a key of a map is not text, a number or a time");
  as_key(out, [&] { object(out, bytes, 0); });
}

void Printer::items(TextBuilder& out, std::string_view cell, bool paired, int depth) const {
  if (depth > kDeepest) fail(Error::Kind::Value, "toJson: a cell has over 256 levels of nesting");
  out.write(paired ? "{" : "[");
  size_t index = 0;
  for (size_t at = 1, size; at + 4 <= cell.size(); at += 4 + size, ++index) {
    size = object::read_big_endian(cell.substr(at), 0, 4);
    const bool starts = !paired || index % 2 == 0;
    if (index > 0) out.write(starts ? "," : ":");
    if (starts) new_line(out, depth + 1);
    if (paired && starts)
      key(out, cell.substr(at + 4, size));
    else
      object(out, cell.substr(at + 4, size), depth + 1);
  }
  if (index > 0) new_line(out, depth);
  out.write(paired ? "}" : "]");
}

void Printer::object(TextBuilder& out, std::string_view bytes, int depth) const {
  const Cell cell(bytes);
  switch (cell.tag()) {
    case Tag::None: return out.write("null");
    case Tag::Boolean: return number(out, cell.boolean());
    case Tag::Number:
      if (!cell.is_integer()) return number(out, cell.number());
      return cell.integer() < 0 ? number(out, static_cast<int64_t>(cell.integer()))
                                : number(out, static_cast<uint64_t>(cell.integer()));
    case Tag::BigInt: return out.write(bytes.substr(1));
    case Tag::Timestamp: return time(out, cell.nanoseconds(), !cell.zone().empty());
    case Tag::Timedelta: return duration(out, cell.nanoseconds());
    case Tag::Text: return string(out, cell.text());
    case Tag::List: return items(out, bytes, false, depth);
    case Tag::Struct:
    case Tag::Map: return items(out, bytes, true, depth);
    case Tag::Bytes:
      out.write("[");
      for (size_t at = 1; at < bytes.size(); ++at) {
        if (at > 1) out.write(",");
        number(out, int64_t{static_cast<uint8_t>(bytes[at])});
      }
      return out.write("]");
    default:
      fail(
          Error::Kind::DType,
          "toJson: a cell has no form in JSON. Convert its column with astype('str') or map first");
  }
}

Printer::Print Printer::choose(const Form& form, Type type) {
  using Self = const Printer&;
  if (form.kind == Kind::Time || form.kind == Kind::Duration) {
    expect(type == Type::Int64, "times");
    return [](Self self, TextBuilder& out, const Form& form, const Array& cells, int64_t i) {
      const Int128 nanoseconds = Int128{cells.data<int64_t>()[i]} * (kNano / form.per_second);
      const auto print = [&] {
        form.kind == Kind::Time ? self.time(out, nanoseconds, form.zoned)
                                : self.duration(out, nanoseconds);
      };
      form.is_key ? as_key(out, print) : print();
    };
  }
  if (form.kind == Kind::Object) {
    expect(type == Type::Text && !form.is_key, "object cells");
    return [](Self self, TextBuilder& out, const Form&, const Array& cells, int64_t i) {
      self.object(out, cells.text(i), 0);
    };
  }
  if (type == Type::Text) {
    return [](Self self, TextBuilder& out, const Form&, const Array& cells, int64_t i) {
      self.string(out, cells.text(i));
    };
  }
  expect(!form.is_key, "keys that are text or times");
  const auto numbers = []<class T>(T) -> Print {
    return [](Self self, TextBuilder& out, const Form&, const Array& cells, int64_t i) {
      using Wide = std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>;
      constexpr bool kNarrow = std::is_integral_v<T> && !std::is_same_v<T, bool>;
      self.number<std::conditional_t<kNarrow, Wide, T>>(out, cells.at<T>(i));
    };
  };
  return type == Type::Bool ? numbers(bool{}) : visit_number(type, numbers);
}

}  // namespace sunbear::json
