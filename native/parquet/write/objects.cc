#include "parquet/write/objects.h"

#include "objects/items.h"

namespace sunbear::parquet::write {
namespace {

using object::Cell;
using object::Items;
using object::Tag;

/// A slot's levels: how many of the things on its path exist, and which list it adds an item to.
struct Levels {
  uint8_t definition = 0;
  uint8_t repetition = 0;
};

void check_unchanged(bool holds, const Leaf& leaf) {
  if (!holds) [[unlikely]]
    fail(Error::Kind::Value,
         "the cells of " + leaf.name + " changed while they were being written");
}

std::string_view field_of(std::string_view cell, std::string_view name) {
  for (Items items(cell); !items.empty();) {
    const std::string_view key = items.take(), value = items.take();
    if (!key.empty() && key.substr(1) == name) return value;
  }
  return {};
}

/// Calls `emit(levels, cell)` for each of a leaf's slots. A gap has no bytes.
template <class Emit>
struct Walk {
  const Leaf& leaf;
  Emit emit;

  void rows(std::span<const Array> pieces) {
    for (const Array& piece : pieces) {
      for (int64_t i = 0; i < piece.length; ++i)
        into(piece.is_valid(i) ? piece.text(i) : "", 0, {}, 0);
    }
  }

  void into(std::string_view cell, size_t depth, Levels levels, uint8_t lists) {
    const bool is_key = depth > 0 && leaf.steps[depth - 1].kind == Step::Kind::Key;
    const Tag tag = Cell(cell).tag();
    check_unchanged(tag != Tag::None || !is_key, leaf);
    if (tag == Tag::None) return emit(levels, {});
    levels.definition += !is_key;
    if (depth == leaf.steps.size()) return emit(levels, cell);

    const auto& [kind, field] = leaf.steps[depth];
    if (kind == Step::Kind::Field) {
      check_unchanged(tag == Tag::Struct, leaf);
      return into(field_of(cell, field), depth + 1, levels, lists);
    }
    check_unchanged(tag == (kind == Step::Kind::Item ? Tag::List : Tag::Map), leaf);
    Items items(cell);
    if (items.empty()) return emit(levels, {});
    ++lists;
    for (++levels.definition; !items.empty(); levels.repetition = lists) {
      if (kind == Step::Kind::Value) items.take();
      into(items.take(), depth + 1, levels, lists);
      if (kind == Step::Kind::Key) items.take();
    }
  }
};

template <class Emit>
void walk(const Leaf& leaf, std::span<const Array> pieces, Emit emit) {
  Walk<Emit>{leaf, emit}.rows(pieces);
}

int64_t ticks_of(Cell cell, const Leaf& leaf) {
  const object::Int128 ticks = cell.nanoseconds() / leaf.nanoseconds_per_tick;
  if (ticks == static_cast<int64_t>(ticks)) return ticks;
  fail(Error::Kind::Overflow, "the times in " + leaf.name + " do not all fit one unit");
}

/// The eight bytes of a number or a time.
uint64_t word_of(Cell cell, const Leaf& leaf) {
  const Tag tag = cell.tag();
  if (tag == Tag::Timestamp || tag == Tag::Timedelta) return ticks_of(cell, leaf);
  check_unchanged(tag == Tag::Number, leaf);
  if (leaf.type == Type::Float64) return std::bit_cast<uint64_t>(cell.number());
  check_unchanged(cell.is_integer(), leaf);
  return static_cast<uint64_t>(cell.integer());
}

}  // namespace

Cells shred(const Leaf& leaf, std::span<const Array> pieces) {
  Cells cells;
  int64_t bytes = 0;
  walk(leaf, pieces, [&](Levels, std::string_view cell) {
    ++cells.slots;
    cells.present += !cell.empty();
    bytes += cell.size();
  });
  cells.definitions = Buffer::allocate(cells.slots);
  cells.repetitions = Buffer::allocate(cells.slots);
  // JavaScript can overwrite text that it shares, so the counts are not trusted to hold.
  const auto fill = [&](auto keep) {
    int64_t slot = 0, kept = 0;
    walk(leaf, pieces, [&](Levels levels, std::string_view cell) {
      check_unchanged(slot < cells.slots && (cell.empty() || kept < cells.present), leaf);
      cells.definitions.as<uint8_t>()[slot] = levels.definition;
      cells.repetitions.as<uint8_t>()[slot++] = levels.repetition;
      if (!cell.empty()) keep(kept++, Cell(cell));
    });
    check_unchanged(slot == cells.slots && kept == cells.present, leaf);
  };

  if (leaf.type == Type::Text) {
    TextBuilder text(cells.present, bytes - cells.present);
    fill([&](int64_t, Cell cell) {
      check_unchanged(cell.tag() == Tag::Text || cell.tag() == Tag::Bytes, leaf);
      text.append(cell.text());
    });
    cells.values = {std::move(text).finish()};
  } else if (leaf.type == Type::Bool) {
    const Buffer truths = bits::filled(cells.present, false);
    fill([&](int64_t i, Cell cell) {
      check_unchanged(cell.tag() == Tag::Boolean, leaf);
      if (cell.boolean()) bits::set(truths.as<uint8_t>(), i);
    });
    cells.values = {Array::of_bits(truths, cells.present)};
  } else {
    check_unchanged(size_of(leaf.type) == 8 || cells.present == 0, leaf);
    const Array numbers = Array::allocate(leaf.type, cells.present);
    fill([&](int64_t i, Cell cell) { numbers.data<uint64_t>()[i] = word_of(cell, leaf); });
    cells.values = {numbers};
  }
  return cells;
}

}  // namespace sunbear::parquet::write
