#pragma once

#include <span>

#include "core/context.h"
#include "core/text_builder.h"
#include "ipc/body.h"

namespace sunbear::ipc {

class Cursor;

/// The batches of one dictionary, taken as one list of entries.
struct Dictionary {
  std::vector<Block> blocks;
  /// The first entry of each block, and then the number of all.
  std::vector<int64_t> starts{0};
  /// As `object` cells. They are read on first use, and only for a field inside another.
  std::optional<Array> cells;
  std::mutex mutex;

  /// The entries that a block's codes count from.
  Extent in_force(const Block& block) const;
};

/// How to read one array of a schema, and those inside it.
struct Field {
  using Decoder = Array (*)(const Cursor&);

  const Spec& spec;
  Decoder decoder;
  std::vector<Field> children;
  std::unique_ptr<Dictionary> dictionary;

  /// Takes a field's spec from the front of `specs`, and then those of its children.
  static Field take(std::span<const Spec>& specs, const Input& input, int depth = 0);
};

/// The reading of some rows of a column from one block. What it gives has been validated.
///
/// Views, runs and nested lists let a few bytes stand for a vast amount, so what is made is counted
/// against an allowance that grows with the size of the block.
class Reading {
 public:
  Reading(const Input& input, const Body& body, const Context& context);

  Array cells(const Field& field, Extent rows);
  /// The same as `object` cells.
  Array objects(const Field& field, Extent rows);

  void spend(int64_t bytes);
  int64_t length(const Field& field) const { return body.node(field.spec["node"].count()).length; }

  const Input& input;
  const Body& body;
  const Context& context;

 private:
  int64_t allowance_;
};

/// Some rows of one array, for its decoder. Buffers are numbered from the array's first.
class Cursor {
 public:
  Cursor(Reading& reading, const Field& field, Extent rows);

  const Spec& operator[](std::string_view name) const { return field.spec[name]; }

  Buffer read(int64_t buffer, Extent bytes) const {
    return reading.body.read(first_ + buffer, bytes);
  }
  /// A buffer that has `size` bytes for each row.
  Buffer fixed(int64_t buffer, int64_t size) const { return read(buffer, rows.times(size)); }
  Buffer bitmap(int64_t buffer) const;
  /// Empty if no cell is missing.
  Buffer validity() const;
  /// A signed integer of `size` bytes for each row and for `extra` more, as int64.
  Buffer integers(int64_t buffer, int64_t size, int64_t extra = 0) const;
  /// The second buffer, as offsets that ascend from 0 or more.
  Buffer offsets() const;

  /// The text array whose present cells `write(out, i)` writes.
  template <class Write>
  Array write_cells(Write write) const {
    const Buffer present = validity();
    TextBuilder out(rows.count, 16 * rows.count);
    for (int64_t i = 0; i < rows.count; ++i) {
      if (!present || bits::get(present.as<uint8_t>(), i)) write(out, i);
      out.end_cell();
    }
    Array cells = std::move(out).finish();
    cells.set_validity(present);
    return cells;
  }

  Reading& reading;
  const Field& field;
  const Extent rows;

 private:
  int64_t first_;
};

/// Calls `visit(whole, places)` for each cluster of `extents` that are at most `gap` apart, so that
/// scattered ones cost no more than their size. `places` are those of its members. Empty ones are
/// left out.
template <class Visit>
void for_each_cluster(std::span<const Extent> extents, int64_t gap, Visit visit) {
  std::vector<int64_t> order;
  for (int64_t i = 0; i < std::ssize(extents); ++i) {
    if (extents[i].count > 0) order.push_back(i);
  }
  const auto first = [&](int64_t i) { return extents[i].first; };
  if (!std::ranges::is_sorted(order, {}, first)) std::ranges::sort(order, {}, first);
  for (auto begin = order.begin(), end = begin; begin != order.end(); begin = end) {
    int64_t stop = first(*begin);
    for (; end != order.end() && first(*end) <= stop + gap; ++end)
      stop = std::max(stop, extents[*end].end());
    visit(Extent{first(*begin), stop - first(*begin)}, std::span(begin, end));
  }
}

struct Layout {
  std::string_view name;
  /// -1 for any number.
  int children;
  Field::Decoder decoder;
};

/// Each family's table, defined beside its decoders.
std::span<const Layout> number_layouts();
std::span<const Layout> text_layouts();
std::span<const Layout> nested_layouts();

}  // namespace sunbear::ipc
