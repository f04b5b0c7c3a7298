#pragma once

#include <optional>

#include "core/text_builder.h"
#include "kernels/functions/function.h"

/// The loops that text kernels share. Each is given plain text, whose cells lie end to end.
namespace sunbear::strings {

using Kernel = Array (*)(const Array& plain, const Spec& call);

/// Runs a kernel on a dictionary's entries if they are fewer than the cells, else on the cells.
Array on_entries(Kernel kernel, const Array& cells, const Spec& call);

template <Kernel kKernel>
Array per_entry(Arguments in, const Spec& call) {
  return on_entries(kKernel, in[0], call);
}

/// The bytes of all the cells. Padding follows them.
inline std::string_view bytes_of(const Array& plain) {
  const int64_t* offsets = plain.data<int64_t>();
  return {plain.bytes.as<char>() + offsets[0],
          static_cast<size_t>(offsets[plain.length] - offsets[0])};
}

bool is_ascii(std::string_view bytes);

/// Refuses to make so much text if memory could not hold it.
int64_t affordable(double bytes);

/// Copies part of a buffer to another. A short part takes one move, which runs into the padding.
inline void copy_padded(char* to, std::string_view part) {
  constexpr size_t kShort = 32;
  if (part.size() <= kShort)
    std::memcpy(to, part.data(), kShort);
  else
    std::memcpy(to, part.data(), part.size());
}

/// Adds part of an array's cell to the current cell.
inline void write_part(TextBuilder& out, std::string_view part) {
  copy_padded(out.reserve(part.size()), part);
  out.advance(part.size());
}

/// The array of `compute(cell)`, a number or a boolean.
template <class Compute>
Array measure_each(const Array& plain, Compute compute) {
  using T = decltype(compute(std::string_view()));
  Array result;
  if constexpr (std::is_same_v<T, bool>) {
    const auto test = [&](int64_t i) { return compute(plain.plain_text(i)); };
    result = Array::of_bits(bits::from_test(plain.length, test), plain.length);
  } else {
    result = Array::of<T>(plain.length);
    T* out = result.data<T>();
    for (int64_t i = 0; i < plain.length; ++i) out[i] = compute(plain.plain_text(i));
  }
  result.set_validity(plain.validity);
  return result;
}

/// The text that `write(out, cell)` writes, which is missing where it returns false.
template <class Write>
Array rewrite_each(const Array& plain, int64_t expected_bytes, Write write) {
  TextBuilder out(plain.length, expected_bytes);
  for (int64_t i = 0; i < plain.length; ++i) {
    if (plain.is_valid(i) && write(out, plain.plain_text(i)))
      out.end_cell();
    else
      out.append_missing();
  }
  return std::move(out).finish();
}

/// The part of each cell that `pick(cell)` gives, if it gives one.
template <class Pick>
Array pick_from_each(const Array& plain, Pick pick) {
  return rewrite_each(plain, bytes_of(plain).size(), [&](TextBuilder& out, std::string_view cell) {
    const std::optional<std::string_view> part = pick(cell);
    if (part) write_part(out, *part);
    return part.has_value();
  });
}

}  // namespace sunbear::strings
