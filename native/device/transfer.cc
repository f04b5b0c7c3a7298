// Columns to the device and back. Threads fill or empty one pinned block while another crosses.
#include <cstring>
#include <exception>
#include <numeric>

#include "core/parallel.h"
#include "device/value.h"
#include "kernels/concat.h"
#include "kernels/gather.h"
#include "kernels/gatherer.h"
#include "kernels/keys/groups.h"
#include "simd/masks.h"

namespace sunbear {
namespace {

/// Cells that one thread copies at a time: whole words of a bitmap.
constexpr int64_t kGrain = 1 << 15;

/// Text is worth encoding up to these cells, even if it has no dictionary yet.
constexpr int64_t kFewTexts = 1 << 16;

/// So few of a column's cells of text are fetched from its chunks, and not from a copy of them all.
constexpr int64_t kSparse = 32;

/// Runs `transfer(blocks)`, with `copy(first, count, values, valid)` for each part of each block.
template <class Transfer, class Copy>
void in_blocks(const device::Layout& layout, const Context& context, Transfer transfer, Copy copy) {
  struct Parts final : device::Blocks {
    int size;
    const Context& context;
    Copy& copy;
    std::exception_ptr failure;

    Parts(int size, const Context& context, Copy& copy)
        : size(size), context(context), copy(copy) {}

    bool visit(int64_t first, int64_t count, uint8_t* values, uint8_t* valid) noexcept override {
      try {
        parallel_ranges(context, count, kGrain, [&](int64_t begin, int64_t end) {
          copy(first + begin, end - begin, values + begin * size, valid ? valid + begin : nullptr);
        });
      } catch (...) {
        failure = std::current_exception();
      }
      return !failure;
    }
  } parts(layout.cell_bytes(), context, copy);
  const device::Status status = transfer(parts);
  if (parts.failure) std::rethrow_exception(parts.failure);
  check(status);
}

void spread_bits(const uint8_t* map, int64_t first, int64_t count, uint8_t* out) {
  if (!map) std::memset(out, 1, count);
  for (int64_t i = 0; map && i < count; ++i) out[i] = bits::get(map, first + i);
}

void pack_bits(const uint8_t* flags, int64_t first, int64_t count, const Buffer& map) {
  const Buffer part = simd::bitmap_of(count, [=](int64_t i) { return flags[i] != 0; });
  std::memcpy(map.as<uint8_t>() + first / 8, part.as<uint8_t>(), (count + 7) / 8);
}

Column text_at(const Array& codes, const DeviceValue& column, const Context& context) {
  const int64_t width = column.layout->width;
  expect(column.entries != nullptr, "the text that codes refer to");
  const Column& entries = *column.entries;
  if (entries.rows() == 0) return Column(Array::missing(Type::Text, codes.length), width);
  if (entries.width() == 1 && codes.length < entries.rows() / kSparse)
    return Column(gatherer_of(entries, 1, codes.length, context)(codes), width);
  const Array cells = contiguous(entries, context);
  if (column.layout->distinct) {
    Array encoded = codes;
    encoded.type = Type::Text;
    encoded.dictionary = std::make_shared<const Array>(cells);
    return chunked(encoded, width, context);
  }
  const int64_t size = divide_up(context.chunk_rows, width) * width;
  std::vector<Array> chunks(divide_up(codes.length, size));
  parallel_ranges(context, codes.length, size, [&](int64_t begin, int64_t end) {
    chunks[begin / size] = sealed(gather(cells, codes.slice(begin, end - begin)));
  });
  return Column(Type::Text, std::move(chunks), width);
}

}  // namespace

OnDevice upload(const Column& given, const Context& context) {
  Column column = given;
  const int64_t width = column.width();
  device::Layout layout{column.type(), column.rows() * width, width,
                        !is_float(column.type()) && column.nulls() > 0};
  if (layout.length > kMaxPosition) throw Refusal{true};
  std::vector<std::shared_ptr<const Column>> texts;
  if (layout.type == Type::Text) {
    const auto is_encoded = [](const Array& chunk) { return chunk.dictionary != nullptr; };
    layout.distinct =
        layout.length <= kFewTexts || std::ranges::any_of(column.chunks(), is_encoded);
    if (layout.distinct && column.nulls() < layout.length) {
      Array cells = contiguous(column, context);
      if (!cells.dictionary) cells = dictionary_encoded(cells, context);
      texts = {std::make_shared<const Column>(*cells.dictionary)};
      column = Column(cells, width);
    } else {
      texts = {std::make_shared<const Column>(
          column.nulls() < layout.length ? column : Column(Type::Text, {}))};
    }
    layout.entries = texts[0].get();
  }

  const bool numbered = layout.type == Type::Text && (!layout.distinct || texts[0]->rows() == 0);
  const int size = layout.cell_bytes();
  DeviceResults results(texts);
  in_blocks(
      layout, context,
      [&](device::Blocks& blocks) { return device_engine().upload(layout, blocks, results); },
      [&](int64_t first, int64_t count, uint8_t* values, uint8_t* valid) {
        for (int64_t done = 0, c = column.chunk_at(first / width); done < count; ++c) {
          const Array& chunk = column.chunks()[c];
          const int64_t at = first + done - column.starts()[c] * width;
          const int64_t cells = std::min(count - done, chunk.length - at);
          uint8_t* out = values + done * size;
          if (layout.type == Type::Bool)
            spread_bits(chunk.data<uint8_t>(), at, cells, out);
          else if (numbered)
            std::iota(reinterpret_cast<Position*>(out), reinterpret_cast<Position*>(out) + cells,
                      static_cast<Position>(first + done));
          else
            std::memcpy(out, chunk.data<uint8_t>() + at * size, cells * size);
          if (valid) spread_bits(chunk.valid_bits(), at, cells, valid + done);
          done += cells;
        }
      });
  return results.values[0];
}

Column download(const DeviceValue& column, const Context& context) {
  const device::Layout& layout = *column.layout;
  if (layout.length == 0) return Column(layout.type, {}, layout.width);
  const bool is_text = layout.type == Type::Text;
  const int size = layout.cell_bytes();
  Array cells = Array::allocate(is_text ? Type::Int32 : layout.type, layout.length);
  const Buffer present = layout.nullable ? bits::filled(layout.length, false) : Buffer();
  in_blocks(
      layout, context,
      [&](device::Blocks& blocks) { return device_engine().download(column.value.get(), blocks); },
      [&](int64_t first, int64_t count, const uint8_t* values, const uint8_t* valid) {
        if (layout.type == Type::Bool)
          pack_bits(values, first, count, cells.values);
        else
          std::memcpy(cells.data<uint8_t>() + first * size, values, count * size);
        if (valid) pack_bits(valid, first, count, present);
      });
  if (present) cells.set_validity(present);
  return is_text ? text_at(cells, column, context) : chunked(cells, layout.width, context);
}

}  // namespace sunbear
