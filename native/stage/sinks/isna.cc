#include "core/parallel.h"
#include "simd/masks.h"
#include "stage/sinks/sinks.h"

namespace sunbear {
namespace {

constexpr int64_t kCellsInChunk = 1 << 20;
/// This many take less time than waking a thread does.
constexpr int64_t kFewStretches = 8;

/// Most columns miss nothing, and all of those share one bitmap.
Array none_missing(int64_t length) {
  static const Buffer* zeros = new Buffer(bits::filled(kCellsInChunk, false));
  return Array::of_bits(length <= kCellsInChunk ? *zeros : bits::filled(length, false), length);
}

/// Writes a chunk's validity, negated, above the lowest `shift` bits of `out`, and anything after
/// it.
void append_negated(uint64_t* out, int shift, const Array& chunk) {
  const uint8_t* valid = chunk.valid_bits();
  const int64_t count = bits::words(chunk.length);
  out[0] = (out[0] & bits::lowest(shift)) | ~chunk.valid_word(0) << shift;
  if (!valid) return void(std::fill_n(out + 1, count, 0));
  simd::generate(out + 1, count, [=](int64_t w) {
    return ~(bits::word(valid, w + 1) << shift | bits::word(valid, w) >> 1 >> (63 - shift));
  });
}

/// The chunks are not copied, even as handles: that would cost more than their bits do.
Array missing_in(std::span<const Array> chunks, int64_t length) {
  const Buffer flags = bits::allocate(length + 64);
  uint64_t* words = flags.as<uint64_t>();
  words[0] = 0;
  int64_t offset = 0;
  for (size_t c = 0; c < chunks.size(); offset += chunks[c++].length) {
    // Each bitmap lies somewhere else, and is too short for the processor to see it coming.
    if (c + 2 < chunks.size() && chunks[c + 2].validity) {
      const Array& soon = chunks[c + 2];
      for (int64_t byte = 0; byte < std::min<int64_t>(soon.length / 8, 2048); byte += 64)
        __builtin_prefetch(soon.valid_bits() + byte);
    }
    append_negated(words + offset / 64, offset % 64, chunks[c]);
  }
  return Array::of_bits(flags, length);
}

/// Some consecutive chunks of a column, which give one chunk of the result.
struct Stretch {
  size_t column;
  std::span<const Array> chunks;
  int64_t length;
  Array flags;
};

}  // namespace

Outcome isna_sink(Pipeline& pipeline, const Spec&) {
  const Table table = collect(pipeline);
  std::vector<std::vector<Array>> flags(table.columns.size());
  std::vector<Stretch> stretches;
  for (size_t c = 0; c < table.columns.size(); ++c) {
    const Column& column = table.columns[c];
    const int64_t most = std::max<int64_t>(1, kCellsInChunk / column.width());
    for (size_t first = 0, end = 0; first < column.chunks().size(); first = end) {
      end = std::max(first + 1, column.chunk_at(column.starts()[first] + most));
      const int64_t length = (column.starts()[end] - column.starts()[first]) * column.width();
      if (column.nulls() == 0)
        flags[c].push_back(none_missing(length));
      else
        stretches.push_back({c, column.chunks().subspan(first, end - first), length});
    }
  }
  const Context& context = pipeline.context();
  parallel_for(std::ssize(stretches) > kFewStretches ? context : context.serial(), stretches.size(),
               [&](int64_t i) {
                 stretches[i].flags = missing_in(stretches[i].chunks, stretches[i].length);
               });
  for (Stretch& stretch : stretches) flags[stretch.column].push_back(std::move(stretch.flags));

  Table result{table.rows};
  for (size_t c = 0; c < flags.size(); ++c)
    result.columns.emplace_back(Type::Bool, std::move(flags[c]), table.columns[c].width());
  return std::move(result).outcome();
}

}  // namespace sunbear
