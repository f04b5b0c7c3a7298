#include "kernels/concat.h"

#include <algorithm>

#include "core/parallel.h"
#include "kernels/gather.h"
#include "kernels/keys/groups.h"
#include "simd/masks.h"

namespace sunbear {
namespace {

/// The first cell of each part, and then the total.
template <class Size>
std::vector<int64_t> starts_of(std::span<const Array> parts, Size size) {
  std::vector<int64_t> starts{0};
  for (const Array& part : parts) starts.push_back(starts.back() + size(part));
  return starts;
}

/// Recodes encoded parts over the union of their dictionaries.
std::vector<Array> unified(std::span<const Array> parts, const Context& context) {
  std::vector<Array> dictionaries;
  for (const Array& part : parts) dictionaries.push_back(*part.dictionary);
  const auto starts = starts_of(dictionaries, [](const Array& entries) { return entries.length; });
  const Array entries = dictionary_encoded(concat(Type::Text, dictionaries, context), context);

  std::vector<Array> recoded(parts.begin(), parts.end());
  parallel_for(context, parts.size(), [&](int64_t i) {
    const Array codes = entries.slice(starts[i], dictionaries[i].length);
    recoded[i].values = take(codes, positions_in(parts[i])).values;
    recoded[i].dictionary = entries.dictionary;
  });
  return recoded;
}

/// Text parts that are all plain, or all encoded over one dictionary.
std::vector<Array> in_one_encoding(std::span<const Array> parts, const Context& context) {
  const auto like_first = [&](const Array& part) { return part.dictionary == parts[0].dictionary; };
  if (std::ranges::all_of(parts, like_first)) return {parts.begin(), parts.end()};
  int64_t entries = 0;
  int64_t cells = 0;
  for (const Array& part : parts) {
    entries += part.dictionary ? part.dictionary->length : kMaxPosition;
    cells += part.length;
  }
  if (entries <= std::min(cells, kMaxPosition - 1)) return unified(parts, context);
  std::vector<Array> plain(parts.size());
  parallel_for(context, parts.size(), [&](int64_t i) { plain[i] = decoded(parts[i]); });
  return plain;
}

void copy_text(const Array& part, Array& whole, int64_t first_cell, int64_t first_byte) {
  const int64_t* offsets = part.data<int64_t>();
  std::memcpy(whole.bytes.as<char>() + first_byte, part.bytes.as<char>() + offsets[0],
              offsets[part.length] - offsets[0]);
  simd::generate(
      whole.data<int64_t>() + first_cell + 1, part.length,
      [=, shift = first_byte - offsets[0]](int64_t i) { return offsets[i + 1] + shift; });
}

Array joined(std::span<const Array> parts, const Context& context) {
  const auto starts = starts_of(parts, [](const Array& part) { return part.length; });
  Array whole{.type = parts[0].type, .length = starts.back(), .dictionary = parts[0].dictionary};
  const bool plain_text = whole.type == Type::Text && !whole.dictionary;
  const int size = whole.dictionary ? 4 : is_number(whole.type) ? size_of(whole.type) : 0;
  std::vector<int64_t> byte_starts;
  if (plain_text) {
    byte_starts = starts_of(parts, [](const Array& part) {
      return part.data<int64_t>()[part.length] - part.data<int64_t>()[0];
    });
    whole.bytes = Buffer::allocate(byte_starts.back());
    whole.values = Buffer::of<int64_t>(whole.length + 1);
    whole.data<int64_t>()[0] = 0;
  } else {
    whole.values =
        size > 0 ? Buffer::allocate(whole.length * size) : bits::filled(whole.length, false);
  }
  const bool complete =
      std::ranges::all_of(parts, [](const Array& part) { return part.nulls == 0; });
  const Buffer validity =
      complete || is_float(whole.type) ? Buffer() : bits::filled(whole.length, false);

  parallel_for(
      whole.length > context.chunk_rows ? context : context.serial(), parts.size(), [&](int64_t i) {
        const Array& part = parts[i];
        if (plain_text)
          copy_text(part, whole, starts[i], byte_starts[i]);
        else if (size > 0)
          std::memcpy(whole.data<char>() + starts[i] * size, part.data<char>(), part.length * size);
        else
          bits::merge_into(whole.data<uint64_t>(), starts[i], part.data<uint8_t>(), part.length);
        if (validity)
          bits::merge_into(validity.as<uint64_t>(), starts[i], part.valid_bits(), part.length);
      });
  if (!complete && is_float(whole.type))
    whole.nulls = Array::kUncounted;
  else
    whole.set_validity(validity);
  return whole;
}

}  // namespace

Array concat(Type type, std::span<const Array> parts, const Context& context) {
  for (const Array& part : parts) expect(part.type == type, "parts of one type");
  if (parts.empty()) return Array::missing(type, 0);
  if (parts.size() == 1) return parts[0];
  return type == Type::Text ? joined(in_one_encoding(parts, context), context)
                            : joined(parts, context);
}

Array contiguous(const Column& column, const Context& context) {
  Array whole = concat(column.type(), column.chunks(), context);
  whole.bounds = column.bounds();
  return whole;
}

Column coalesce(Type type, std::vector<Array> chunks, int64_t width, const Context& context) {
  std::erase_if(chunks, [](const Array& chunk) { return chunk.length == 0; });
  const int64_t small = context.chunk_rows / 4;
  std::vector<std::span<Array>> runs;
  int64_t cells = 0;
  for (Array& chunk : chunks) {
    const bool joins = !runs.empty() && chunk.length < small && runs.back().back().length < small &&
                       cells + chunk.length <= context.chunk_rows;
    if (joins)
      runs.back() = {runs.back().data(), runs.back().size() + 1};
    else
      runs.emplace_back(&chunk, 1);
    cells = chunk.length + (joins ? cells : 0);
  }
  if (runs.size() == chunks.size()) return Column(type, std::move(chunks), width);
  std::vector<Array> larger(runs.size());
  parallel_for(context, runs.size(),
               [&](int64_t i) { larger[i] = sealed(concat(type, runs[i], context.serial())); });
  return Column(type, std::move(larger), width);
}

Column chunked(const Array& array, int64_t width, const Context& context) {
  const int64_t size = std::max<int64_t>(1, context.chunk_rows / width) * width;
  std::vector<Array> chunks(divide_up(array.length, size));
  parallel_ranges(context, array.length, size, [&](int64_t begin, int64_t end) {
    chunks[begin / size] = sealed(array.slice(begin, end - begin));
  });
  return Column(array.type, std::move(chunks), width);
}

}  // namespace sunbear
