#pragma once

#include <deque>

#include "parquet/read/leaf_reader.h"

namespace sunbear::parquet::reader {

/// Reads one column of a frame in one row group, from first row to last. Lists, structs and maps
/// are put together from their leaves, as `object` cells.
class FieldReader {
 public:
  /// `shape` lists the field's nodes, each before those within it. `chunks` has one for each leaf.
  FieldReader(const Input& input, const Spec& shape, const Spec& chunks, const Context& context);

  Array read(int64_t rows);
  void skip(int64_t rows);

  /// See `LeafReader::entries`.
  Array entries(int64_t rows);

  /// Checks that the last row of the row group has been read.
  void finish() const;

 private:
  class Assembler;

  struct Node {
    enum class Kind { Leaf, Struct, List, Map, Interval } kind;
    /// Its key within a struct, as a text cell.
    std::string key;
    /// The definition level from which it is not missing. At the next, a list or map has items.
    int64_t definition;
    /// For a list or map, the level at which its items repeat.
    int64_t repetition;
    /// The sides that an interval is closed on, as its cell has them.
    char closed;
    /// The leaves within it.
    size_t first_leaf;
    size_t end_leaf;
    std::vector<Node> children;
  };

  Node parse(std::span<const Spec>& nodes, const Input& input, const Spec& chunks, int depth);

  const Context& context_;
  std::deque<LeafReader> leaves_;
  Node root_;
};

}  // namespace sunbear::parquet::reader
