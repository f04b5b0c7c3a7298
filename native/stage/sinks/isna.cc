#include "core/parallel.h"
#include "stage/sinks/sinks.h"

namespace sunbear {
namespace {

constexpr int64_t kCellsInChunk = 1 << 20;

/// Most columns miss nothing, and all of those share one bitmap.
Array none_missing(int64_t length) {
  static const Buffer* zeros = new Buffer(bits::filled(kCellsInChunk, false));
  return Array::of_bits(length <= kCellsInChunk ? *zeros : bits::filled(length, false), length);
}

/// The chunks are not copied, even as handles: that would cost more than their bits do.
Array missing_in(std::span<const Array> chunks, int64_t length) {
  const Buffer flags = bits::filled(length, false);
  uint64_t* words = flags.as<uint64_t>();
  int64_t offset = 0;
  for (const Array& chunk : chunks) {
    bits::merge_into(words, offset, chunk.valid_bits(), chunk.length);
    offset += chunk.length;
  }
  std::transform(words, words + bits::words(length), words, std::bit_not());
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
  parallel_for(table.rows > context.chunk_rows ? context : context.serial(), stretches.size(),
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
