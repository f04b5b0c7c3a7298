#pragma once

#include <optional>

#include "core/spec.h"
#include "core/text_builder.h"
#include "kernels/gather.h"

/// The loops of kernels that make or read text a cell at a time. A missing cell stays missing.
namespace sunbear {

/// The text array whose cells `write(out, value)` writes.
template <class T, class Write>
Array write_cells(const Array& cells, Write write) {
  expect(cells.type == type_of<T>(), "a type that this kernel takes");
  const Array array = counted(cells);
  TextBuilder out(array.length, 16 * array.length);
  for (int64_t i = 0; i < array.length; ++i) {
    if (array.is_valid(i)) write(out, array.at<T>(i));
    out.end_cell();
  }
  Array result = std::move(out).finish();
  result.set_validity(array.validity);
  return result;
}

/// The array of `read(text)`, which gives nothing for a cell that is to be missing. It never
/// throws, since it may be given entries of a dictionary that no cell has.
template <class T, class Read>
Array read_cells(const Array& array, Read read) {
  expect(array.type == Type::Text, "text");
  if (array.dictionary && array.dictionary->length < array.length)
    return gather(read_cells<T>(*array.dictionary, read), codes_of(array));
  Array result = Array::of<T>(array.length);
  result.set_validity(bits::from_test(array.length, [&, out = result.data<T>()](int64_t i) {
    out[i] = 0;
    if (!array.is_valid(i)) return false;
    const std::optional<T> value = read(array.text(i));
    if (value) out[i] = *value;
    return value.has_value();
  }));
  return result;
}

/// The unit of time that a call names.
inline int64_t ticks_per_second(const Spec& call) {
  const int64_t ticks = call["perSecond"].count();
  expect(ticks == 1 || ticks == 1'000 || ticks == 1'000'000 || ticks == 1'000'000'000,
         "a unit of time");
  return ticks;
}

}  // namespace sunbear
