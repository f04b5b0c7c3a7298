// Typed cells into `object` cells, and back.
#include <charconv>

#include "kernels/functions/cast.h"
#include "kernels/functions/each_cell.h"
#include "kernels/functions/function.h"
#include "kernels/functions/object_cell.h"

namespace sunbear {
namespace {

using object::Cell;
using object::Int128;
using object::Tag;

Array box_text(const Array& array) {
  if (array.dictionary) {
    Array result = array;
    result.dictionary = std::make_shared<const Array>(box_text(*array.dictionary));
    return result;
  }
  return write_cells<std::string_view>(array, [](TextBuilder& out, std::string_view text) {
    write_tag(out, Tag::Text);
    out.write(text);
  });
}

Array box(Arguments in, const Spec&) {
  if (in[0].type == Type::Text) return box_text(in[0]);
  const Array wide = in[0].type == Type::Bool ? in[0] : cast(in[0], widest_like(in[0].type));
  return visit_among<int64_t, double, uint64_t, bool>(wide.type, [&]<class T>(T) {
    return write_cells<T>(wide, [](TextBuilder& out, T value) {
      if constexpr (std::is_same_v<T, bool>) {
        write_tag(out, Tag::Boolean);
        object::write_big_endian(out, value, 1);
      } else if constexpr (std::is_integral_v<T>) {
        object::write_integer(out, value);
      } else {
        object::write_number(out, value);
      }
    });
  });
}

template <Tag kTag>
Array box_time(Arguments in, const Spec& call) {
  const int64_t per_second = ticks_per_second(call);
  const std::string& zone = call["zone"].text();
  return write_cells<int64_t>(in[0], [&](TextBuilder& out, int64_t ticks) {
    write_time(out, kTag, ticks, per_second);
    out.write(zone);
  });
}

template <class T>
std::optional<T> narrowed(Int128 value) {
  if (value < std::numeric_limits<T>::min() || value > std::numeric_limits<T>::max()) return {};
  return static_cast<T>(value);
}

/// Numbers and booleans. A float loses its fraction on the way to an integer.
Array unbox_number(Arguments in, const Spec& call) {
  return visit_among<double, int64_t, uint64_t>(call["type"].type(), [&]<class T>(T) {
    return read_cells<T>(in[0], [](Cell cell) -> std::optional<T> {
      if (cell.tag() == Tag::Boolean) return cell.boolean();
      if (cell.tag() != Tag::Number) return {};
      if constexpr (std::is_integral_v<T>) {
        if (cell.is_integer()) return narrowed<T>(cell.integer());
        if (!(std::abs(cell.number()) < 0x1p64)) return {};
        return narrowed<T>(static_cast<Int128>(cell.number()));
      } else {
        return cell.number();
      }
    });
  });
}

template <Tag kTag>
Array unbox_time(Arguments in, const Spec& call) {
  const int64_t tick = object::kNanosecondsPerSecond / ticks_per_second(call);
  return read_cells<int64_t>(in[0], [&](Cell cell) -> std::optional<int64_t> {
    if (cell.tag() != kTag) return {};
    const Int128 nanoseconds = cell.nanoseconds();
    return narrowed<int64_t>(nanoseconds / tick - (nanoseconds % tick < 0));
  });
}

Array unbox_text(Arguments in, const Spec&) {
  expect(in[0].type == Type::Text, "object cells");
  TextBuilder out(in[0].length);
  for (int64_t i = 0; i < in[0].length; ++i) {
    const Cell cell(in[0].text(i));
    if (in[0].is_valid(i) && cell.tag() == Tag::Text)
      out.append(cell.text());
    else
      out.append_missing();
  }
  return std::move(out).finish();
}

/// Each cell's `Tag`, as Int32.
Array tags(Arguments in, const Spec&) {
  return read_cells<int32_t>(in[0], [](Cell cell) { return static_cast<int32_t>(cell.tag()); });
}

/// Cells whose bytes are equal if Python would call their values equal: a boolean is a number, a
/// large float an integer, and all zones are one.
Array comparable(Arguments in, const Spec&) {
  return write_cells<std::string_view>(in[0], [](TextBuilder& out, std::string_view bytes) {
    const Cell cell(bytes);
    if (cell.tag() == Tag::Boolean) return object::write_number(out, cell.boolean());
    if (cell.tag() == Tag::Number && !cell.is_integer() && std::abs(cell.number()) >= 0x1p53 &&
        cell.number() >= -0x1p63 && cell.number() < 0x1p64) {
      return object::write_integer(out, static_cast<Int128>(cell.number()));
    }
    const bool zoned = cell.tag() == Tag::Timestamp && !cell.zone().empty();
    out.write(bytes.substr(0, bytes.size() - (zoned ? cell.zone().size() : 0)));
    if (zoned) out.write("UTC");
  });
}

template <class T>
std::string digits_of(T value) {
  char digits[40];
  return {digits, std::to_chars(digits, std::end(digits), value).ptr};
}

std::string quoted(Cell cell) {
  constexpr size_t kLongest = 80;
  switch (cell.tag()) {
    case Tag::Boolean: return cell.boolean() ? "true" : "false";
    case Tag::Number:
      if (!cell.is_integer()) return digits_of(cell.number());
      return cell.integer() < 0 ? digits_of(static_cast<int64_t>(cell.integer()))
                                : digits_of(static_cast<uint64_t>(cell.integer()));
    case Tag::Text:
      return std::string("'").append(cell.text().substr(0, kLongest)) +
             (cell.text().size() > kLongest ? "'..." : "'");
    case Tag::Timestamp: return "a timestamp";
    case Tag::Timedelta: return "a timedelta";
    case Tag::List: return "a list";
    default: return "an object";
  }
}

/// The first argument, unless the second is true somewhere. That is an error, whose `message`
/// quotes the third, which is of `object` cells if `boxed`, in place of `{}`.
Array refuse(Arguments in, const Spec& call) {
  expect(in[1].type == Type::Bool, "a boolean condition");
  bits::for_each<true>(in[1].data<uint8_t>(), in[1].length, [&](int64_t i) {
    if (!in[1].is_valid(i)) return;
    Array culprit = in[2].slice(i, 1);
    if (!call["boxed"].flag()) culprit = box({&culprit, 1}, call);
    expect(culprit.type == Type::Text, "object cells");
    std::string message = call["message"].text();
    if (const size_t at = message.find("{}"); at != std::string::npos)
      message.replace(at, 2, quoted(Cell(culprit.text(0))));
    if (call["malformed"].flag()) fail(Error::Kind::Parser, message);
    fail(call["dtype"].flag() ? Error::Kind::DType : Error::Kind::Value, message);
  });
  return in[0];
}

}  // namespace

std::span<const Function> object_functions() {
  using enum Function::Takes;
  static constexpr Function kFunctions[] = {
      {"box", 1, Columns, box},
      {"boxTimestamp", 1, Columns, box_time<Tag::Timestamp>},
      {"boxTimedelta", 1, Columns, box_time<Tag::Timedelta>},
      // These give a missing cell for one of another kind, or that does not fit.
      {"unboxNumber", 1, Columns, unbox_number},
      {"unboxText", 1, Columns, unbox_text},
      {"unboxTimestamp", 1, Columns, unbox_time<Tag::Timestamp>},
      {"unboxTimedelta", 1, Columns, unbox_time<Tag::Timedelta>},
      {"tags", 1, Columns, tags},
      {"comparable", 1, Columns, comparable},
      {"refuse", 3, Columns, refuse},
  };
  return kFunctions;
}

}  // namespace sunbear
