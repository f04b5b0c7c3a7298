#pragma once

#include <optional>

#include "codecs/codec.h"
#include "io/outlet.h"
#include "ipc/body.h"

namespace sunbear::ipc {

struct Compression {
  Codec codec;
  std::optional<int> level;
};

/// One batch on its way out. Arrays are added in the order of the schema, depth first.
class Message {
 public:
  explicit Message(Compression compression) : compression_(compression) {}

  /// Starts an array, whose buffers follow.
  void add_node(int64_t length, int64_t nulls) { nodes_.insert(nodes_.end(), {length, nulls}); }
  void add_buffer(Piece bytes);
  /// Only its first `count` bits, so that the bytes written depend on nothing else.
  void add_bitmap(const Buffer& map, int64_t count);

  /// The header, and then the body. With an id, it holds the entries of that dictionary; a `delta`
  /// adds to those before it.
  Pieces finish(int64_t rows, std::optional<int64_t> dictionary, bool delta = false) &&;

  /// Finds a batch of one array, as `finish` wrote it, after the schema at `offset`.
  static Block after_schema(const Input& input, int64_t offset);

 private:
  void append(Piece piece);

  Compression compression_;
  /// Pairs, as the header lists them.
  std::vector<int64_t> nodes_, buffers_;
  Pieces pieces_{Piece{}};
  int64_t size_ = 0;
};

}  // namespace sunbear::ipc
