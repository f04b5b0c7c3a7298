#pragma once

#include <cstring>
#include <string_view>

#include "core/array.h"

namespace sunbear {

/// Writes a plain Text array of a known length, a cell at a time.
class TextBuilder {
 public:
  explicit TextBuilder(int64_t length, int64_t expected_bytes = 0);

  /// Room for `count` more bytes, and padding, in the current cell. Follow with `advance`.
  char* reserve(size_t count) {
    if (count > static_cast<size_t>(capacity_ - size_)) grow(count);
    return bytes_.as<char>() + size_;
  }
  void advance(size_t count) { size_ += count; }

  /// Adds to the current cell.
  void write(std::string_view text) {
    if (!text.empty()) std::memcpy(reserve(text.size()), text.data(), text.size());
    advance(text.size());
  }

  void end_cell() { offsets_.as<int64_t>()[++cells_] = size_; }

  void append(std::string_view text) {
    write(text);
    end_cell();
  }

  void append_missing();

  /// Every cell has been ended.
  Array finish() &&;

 private:
  void grow(size_t count);

  int64_t length_;
  int64_t cells_ = 0;
  int64_t size_ = 0;
  int64_t capacity_;
  Buffer offsets_;
  Buffer bytes_;
  Buffer validity_;
};

}  // namespace sunbear
