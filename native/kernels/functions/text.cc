// Typed cells into text and back, and the arithmetic of text.
#include "kernels/functions/cast.h"
#include "kernels/functions/each_cell.h"
#include "kernels/functions/function.h"
#include "text/parse_number.h"
#include "text/print_number.h"
#include "text/print_time.h"

namespace sunbear {
namespace {

using text::TimeDetail;

/// Adds what `print(at)` writes, in at most `room` bytes, to the current cell.
template <class Print>
void put(TextBuilder& out, size_t room, Print print) {
  char* at = out.reserve(room);
  out.advance(print(at) - at);
}

Array print_numbers(Arguments in, const Spec&) {
  const Array wide = is_integer(in[0].type) ? cast(in[0], widest_like(in[0].type)) : in[0];
  return visit_among<int64_t, double, uint64_t, float, bool>(wide.type, [&]<class T>(T) {
    return write_cells<T>(wide, [](TextBuilder& out, T value) {
      put(out, text::kNumberRoom, [=](char* at) { return text::print_number(at, value); });
    });
  });
}

/// The least `TimeDetail` that shows each time exactly, as Int32.
Array time_details(Arguments in, const Spec& call) {
  expect(in[0].type == Type::Int64, "ticks");
  const int64_t per_second = ticks_per_second(call);
  Array result = positions_of(in[0].length, [&](int64_t i) {
    return text::detail_of(in[0].is_valid(i) ? in[0].at<int64_t>(i) : 0, per_second);
  });
  result.set_validity(in[0].validity);
  return result;
}

/// The second argument is the `TimeDetail` of each cell.
template <char* (*kPrint)(char*, int64_t, int64_t, TimeDetail)>
Array print_times(Arguments in, const Spec& call) {
  expect(in[0].type == Type::Int64 && in[1].type == Type::Int32, "ticks and details");
  const int64_t per_second = ticks_per_second(call);
  TextBuilder out(in[0].length);
  for (int64_t i = 0; i < in[0].length; ++i) {
    if (!in[0].is_valid(i)) {
      out.append_missing();
      continue;
    }
    const auto detail = TimeDetail(
        std::clamp(in[1].at<int32_t>(i), 0, static_cast<int32_t>(TimeDetail::Nanoseconds)));
    put(out, text::kTimeRoom,
        [&](char* at) { return kPrint(at, in[0].at<int64_t>(i), per_second, detail); });
    out.end_cell();
  }
  return std::move(out).finish();
}

Array print_offsets(Arguments in, const Spec&) {
  return write_cells<int32_t>(in[0], [](TextBuilder& out, int32_t offset) {
    expect(std::abs(int64_t{offset}) < 100 * 3600, "an offset from UTC");
    put(out, text::kTimeRoom, [=](char* at) { return text::print_offset(at, offset); });
  });
}

Array parse_numbers(Arguments in, const Spec& call) {
  return visit_among<double, int64_t, uint64_t>(call["type"].type(), [&]<class T>(T) {
    return read_cells<T>(in[0], [](std::string_view cell) {
      if constexpr (std::is_floating_point_v<T>)
        return text::parse_double(text::trimmed(cell));
      else if constexpr (std::is_signed_v<T>)
        return text::parse_int64(text::trimmed(cell));
      else
        return text::parse_uint64(text::trimmed(cell));
    });
  });
}

Array add_text(Arguments in, const Spec&) {
  expect(in[0].type == Type::Text && in[1].type == Type::Text, "text");
  TextBuilder out(in[0].length);
  for (int64_t i = 0; i < in[0].length; ++i) {
    out.write(in[0].text(i));
    out.append(in[1].text(i));
  }
  Array result = std::move(out).finish();
  result.set_validity(both_valid(in[0], in[1]));
  return result;
}

}  // namespace

std::span<const Function> text_functions() {
  using enum Function::Takes;
  static constexpr Function kFunctions[] = {
      {"printNumber", 1, Columns, print_numbers},
      {"timeDetail", 1, Columns, time_details},
      {"printTime", 2, Columns, print_times<text::print_time>},
      {"printDuration", 2, Columns, print_times<text::print_duration>},
      {"printOffset", 1, Columns, print_offsets},
      // This gives a missing cell for text that it cannot read.
      {"parseNumber", 1, Columns, parse_numbers},
      {"addText", 2, Columns, add_text},
  };
  return kFunctions;
}

}  // namespace sunbear
