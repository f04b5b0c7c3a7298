#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/array.h"
#include "spill/file.h"

namespace sunbear::spill {

/// An array on disk, of which any range of cells can be read by itself. Integers, codes and offsets
/// are written in as few bytes as their range allows.
class Chunk {
 public:
  Chunk(const Array& cells, const std::string& folder);

  int64_t length() const { return length_; }

  /// The most memory that the cells may come to take: text loses its dictionary beside plain text.
  int64_t size_in_bytes() const { return bytes_; }

  Array read(int64_t first, int64_t count) const;

 private:
  /// Words of `size` bytes, each written as its distance from `base` in `packed_size`.
  struct Words {
    int size = 0;
    int packed_size = 0;
    uint64_t base = 0;
  };

  Buffer read_bits(int64_t start, int64_t first, int64_t count) const;
  Buffer read_words(int64_t first, int64_t count) const;

  Type type_;
  int64_t length_;
  int64_t bytes_;
  std::optional<Bounds> bounds_;
  Words words_;
  /// The extent holds the validity, the values and the bytes of text, in that order.
  int64_t values_start_;
  int64_t text_start_;
  std::optional<Extent> extent_;
  std::unique_ptr<const Chunk> dictionary_;
};

}  // namespace sunbear::spill
