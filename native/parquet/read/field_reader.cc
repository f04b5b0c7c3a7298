#include "parquet/read/field_reader.h"

#include "core/text_builder.h"
#include "objects/items.h"

namespace sunbear::parquet::reader {

using object::Tag;

/// Dremel's assembly. A node's first leaf says whether it is missing, empty or goes on, and the
/// other leaves follow in step; in a corrupt file they may not, so each of them is checked.
class FieldReader::Assembler {
 public:
  Assembler(std::deque<LeafReader>& leaves, int64_t rows) {
    for (LeafReader& leaf : leaves) {
      cursors_.push_back({leaf.shreds(rows), leaf.deepest_definition()});
      require(cursors_.back().repetition() == 0, kInStep);
      expect(cursors_.back().shreds.values.type == Type::Text, "leaves of object cells");
    }
  }

  /// No bytes, if the next row is missing.
  std::string_view next_row(const Node& root) {
    cell_.clear();
    write(root);
    for (const Cursor& cursor : cursors_) require(cursor.repetition() == 0, kInStep);

    return cell_;
  }

 private:
  static constexpr size_t kLargestCell = 1 << 28;
  static constexpr const char* kInStep = "levels that agree with the schema and with each other";

  struct Cursor {
    Shreds shreds;
    uint32_t deepest;
    size_t at = 0;
    int64_t value = 0;

    int repetition() const { return at < shreds.repetitions.size() ? shreds.repetitions[at] : 0; }
    int definition() const {
      require(at < shreds.definitions.size() && shreds.definitions[at] <= deepest, kInStep);
      return shreds.definitions[at];
    }
  };

  /// Passes the one shred that each leaf has for a missing or empty node.
  void pass(const Node& node, int definition) {
    for (size_t leaf = node.first_leaf; leaf < node.end_leaf; ++leaf) {
      require(cursors_[leaf].definition() == definition, kInStep);
      ++cursors_[leaf].at;
    }
  }

  void write(const Node& node) {
    Cursor& first = cursors_[node.first_leaf];
    const int definition = first.definition();
    if (definition < node.definition) return pass(node, definition);
    if (node.kind == Node::Kind::Leaf) {
      require(first.value < first.shreds.values.length, kInStep);
      if (first.shreds.values.is_valid(first.value)) cell_ += first.shreds.values.text(first.value);
      ++first.value;
      ++first.at;
    } else if (node.kind == Node::Kind::Interval) {
      write_interval(node);
    } else if (node.kind == Node::Kind::Struct) {
      cell_ += static_cast<char>(Tag::Struct);
      for (const Node& child : node.children) {
        write_item([&] { cell_ += child.key; });
        write_item([&] { write(child); });
      }
    } else {
      cell_ += static_cast<char>(node.kind == Node::Kind::Map ? Tag::Map : Tag::List);
      if (definition == node.definition) return pass(node, definition);
      do {
        for (const Node& child : node.children) write_item([&] { write(child); });
      } while (first.repetition() == node.repetition);
    }
  }

  void write_interval(const Node& node) {
    cell_ += static_cast<char>(Tag::Reference);
    const size_t start = cell_.size();
    write(node.children.front());
    const size_t size = cell_.size() - start;
    write(node.children.back());
    const std::string_view ends = std::string_view(cell_).substr(start);
    require(ends.size() == 2 * size && object::are_ends(ends.substr(0, size), ends.substr(size)),
            "intervals whose ends are in order");
    cell_ += node.closed;
  }

  template <class Write>
  void write_item(Write write_cell) {
    const size_t start = cell_.append(4, '\0').size();
    write_cell();
    require(cell_.size() <= kLargestCell, "a list, struct or map of at most 256 MB");
    const uint32_t size = __builtin_bswap32(cell_.size() - start);
    std::memcpy(&cell_[start - 4], &size, 4);
  }

  std::vector<Cursor> cursors_;
  std::string cell_;
};

FieldReader::FieldReader(const Input& input, const Spec& shape, const Spec& chunks,
                         const Context& context)
    : context_(context) {
  std::span<const Spec> nodes = shape.list();
  root_ = parse(nodes, input, chunks, 0);
}

FieldReader::Node FieldReader::parse(std::span<const Spec>& nodes, const Input& input,
                                     const Spec& chunks, int depth) {
  using enum Node::Kind;
  static constexpr struct {
    std::string_view name;
    Node::Kind kind;
  } kKinds[] = {
      {"leaf", Leaf}, {"struct", Struct}, {"list", List}, {"map", Map}, {"interval", Interval}};

  expect(!nodes.empty() && depth < 255, "the nodes of a field");
  const Spec& spec = nodes.front();
  nodes = nodes.subspan(1);
  Node node{spec["kind"].choose(kKinds).kind,
            static_cast<char>(Tag::Text) + spec["name"].text(),
            spec["definition"].count(),
            spec["repetition"].count(),
            static_cast<char>(spec["closed"].integer_or(0) & 3),
            leaves_.size()};
  if (node.kind == Leaf) {
    expect(leaves_.size() < chunks.list().size(), "a chunk for each leaf");
    leaves_.emplace_back(input, spec, chunks.list()[leaves_.size()], context_);
  } else {
    expect(spec["children"].count() > 0, "a node with children");
    for (int64_t rest = spec["children"].count(); rest > 0; --rest)
      node.children.push_back(parse(nodes, input, chunks, depth + 1));
  }
  node.end_leaf = leaves_.size();
  return node;
}

Array FieldReader::read(int64_t rows) {
  if (root_.kind == Node::Kind::Leaf) return leaves_[0].cells(rows);
  Assembler assembler(leaves_, rows);
  TextBuilder cells(rows);
  for (int64_t i = 0; i < rows; ++i) {
    const std::string_view cell = assembler.next_row(root_);
    if (cell.empty())
      cells.append_missing();
    else
      cells.append(cell);
  }
  return std::move(cells).finish();
}

void FieldReader::skip(int64_t rows) {
  if (root_.kind == Node::Kind::Leaf) return leaves_[0].skip_cells(rows);
  constexpr int64_t kRows = 256;
  for (; rows > 0; rows -= kRows, context_.check_cancelled()) {
    for (LeafReader& leaf : leaves_) leaf.shreds(std::min(rows, kRows));
  }
}

Array FieldReader::entries(int64_t rows) { return leaves_[0].entries(rows); }

void FieldReader::finish() const {
  require(std::ranges::all_of(leaves_, &LeafReader::is_at_end_of_page), "one value for each row");
}

}  // namespace sunbear::parquet::reader
