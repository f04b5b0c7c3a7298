#pragma once

#include <mutex>
#include <vector>

#include "codecs/codec.h"
#include "io/input.h"

namespace sunbear::ipc {

/// Checks what a file promises.
inline void require(bool holds, const char* expected) {
  if (!holds) [[unlikely]]
    fail(Error::Kind::Parser, std::string("malformed Arrow data: expected ") + expected);
}

/// `count` bytes, rows or items, from `first` on.
struct Extent {
  int64_t first;
  int64_t count;

  int64_t end() const { return first + count; }
  Extent times(int64_t size) const;
  /// Whether it lies in `0 .. size`. Any numbers are safe to ask of.
  bool within(int64_t size) const {
    return first >= 0 && count >= 0 && count <= size && first <= size - count;
  }
};

/// Where a batch of records, or of a dictionary's entries, is in the file.
struct Block {
  int64_t rows;
  /// Its place among the file's messages, which says what dictionaries it goes by.
  int64_t order;
  /// For a dictionary: how many entries came before those that are in force after this block.
  int64_t replaced;
  Codec codec;
  /// The bytes of the header's three lists, and of the body.
  Extent nodes, buffers, variadics, body;

  static std::vector<Block> list(const Spec& numbers, const Input& input);
};

/// The buffers of one block. Any number of threads may read them. Only the bytes that are asked for
/// are read, unless their buffer is compressed: then all of it is unpacked, once.
class Body {
 public:
  struct Node {
    int64_t length;
    int64_t nulls;
  };

  Body(const Input& input, const Block& block);

  const Block& block() const { return block_; }
  const Node& node(int64_t index) const;
  int64_t size(int64_t buffer) const;
  Buffer read(int64_t buffer, Extent bytes) const;

  /// How many data buffers the first `views` arrays of views have between them.
  int64_t variadic(int64_t views) const;

 private:
  struct Unpacked {
    std::mutex mutex;
    Buffer bytes;
    int64_t size = 0;
  };

  const Extent& extent(int64_t buffer) const;
  const Unpacked& unpack(int64_t buffer) const;
  Buffer fetch(Extent bytes) const;

  const Input& input_;
  const Block block_;
  std::vector<Node> nodes_;
  std::vector<Extent> buffers_;
  std::vector<int64_t> variadics_{0};
  mutable std::vector<Unpacked> unpacked_;
};

}  // namespace sunbear::ipc
