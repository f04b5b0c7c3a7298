// Our arrays as Arrow's. Most are that already; `object` cells are taken apart, from the outside
// in.
#include "ipc/encode.h"

#include <unordered_map>

#include "kernels/decimal.h"
#include "kernels/functions/each_cell.h"
#include "objects/items.h"

namespace sunbear::ipc {
namespace {

using object::Cell;
using object::Items;
using object::Tag;

/// No bytes for one that is missing.
using Cells = std::vector<std::string_view>;

const Spec& take(std::span<const Spec>& specs) {
  expect(!specs.empty(), "a spec for each array");
  return std::exchange(specs, specs.subspan(1)).front();
}

void start(Message& message, const Array& cells) {
  message.add_node(cells.length, cells.nulls);
  message.add_bitmap(cells.validity, cells.length);
}

template <class Offset>
void add_offsets(Message& message, int64_t length, Offset offset) {
  if (offset(length) > kMaxPosition)
    fail(Error::Kind::Memory, "a cell of over 2 GB cannot be written");
  message.add_buffer({positions_of(length + 1, offset).values, 4 * (length + 1)});
}

void add_text(Message& message, Array cells) {
  bool hides = false;
  if (cells.validity) {
    bits::for_each<false>(cells.valid_bits(), cells.length,
                          [&](int64_t i) { hides |= !cells.text(i).empty(); });
  }
  if (hides) cells = write_cells<std::string_view>(cells, std::mem_fn(&TextBuilder::write));
  cells = decoded(cells);
  const int64_t* offsets = cells.data<int64_t>();
  add_offsets(message, cells.length, [=](int64_t i) { return offsets[i] - offsets[0]; });
  message.add_buffer({cells.bytes.from(offsets[0]), offsets[cells.length] - offsets[0]});
}

void add_numbers(Message& message, const Array& cells) {
  const int64_t size = size_of(cells.type);
  Piece values{cells.values, size * cells.length};
  if (cells.validity) {
    values = Piece::copy_of(values.view());
    bits::for_each<false>(cells.valid_bits(), cells.length, [&](int64_t i) {
      std::memset(values.bytes.as<char>() + size * i, 0, size);
    });
  }
  message.add_buffer(std::move(values));
}

void add_plain(Message& message, const Array& uncounted) {
  const Array cells = counted(uncounted);
  start(message, cells);
  if (cells.type == Type::Text) return add_text(message, cells);
  if (cells.type != Type::Bool) return add_numbers(message, cells);
  const auto truths = [&](int64_t w) {
    return bits::word(cells.data<uint8_t>(), w) & cells.valid_word(w);
  };
  message.add_bitmap(bits::from_words(cells.length, truths), cells.length);
}

void add_decimals(Message& message, const Array& cells) {
  start(message, cells);
  const Buffer digits = Buffer::filled(sizeof(decimal::Digits) * cells.length, 0);
  for_each_present<std::string_view>(cells, [&](int64_t i, std::string_view cell) {
    digits.as<decimal::Digits>()[i] = decimal::decode(cell);
  });
  message.add_buffer({digits, 16 * cells.length});
}

/// The shapes were found in an earlier pass, and JavaScript can overwrite bytes that it shares.
void check_unchanged(bool holds) {
  if (!holds) fail(Error::Kind::Value, "a column's cells changed while they were being written");
}

/// An array with the cells' validity, and no values yet.
Array presence(const Cells& cells, std::initializer_list<Tag> tags) {
  Array array{.length = std::ssize(cells)};
  array.set_validity(bits::from_test(array.length, [&](int64_t i) {
    check_unchanged(cells[i].empty() || std::ranges::count(tags, Cell(cells[i]).tag()) > 0);
    return !cells[i].empty();
  }));
  return array;
}

/// The eight bytes of a number or a time.
uint64_t word_of(Cell cell, Type type, int64_t nanoseconds_per_tick) {
  if (cell.tag() == Tag::Number) {
    if (type == Type::Float64) return std::bit_cast<uint64_t>(cell.number());
    check_unchanged(cell.is_integer());
    return static_cast<uint64_t>(cell.integer());
  }
  const object::Int128 ticks = cell.nanoseconds() / nanoseconds_per_tick;
  if (ticks != static_cast<int64_t>(ticks))
    fail(Error::Kind::Overflow, "the times of a column do not all fit one unit");
  return static_cast<uint64_t>(ticks);
}

Array unboxed(const Spec& spec, const Cells& cells) {
  const Type type = spec["type"].type();
  if (type == Type::Text) {
    const Array present = presence(cells, {Tag::Text, Tag::Bytes});
    TextBuilder out(present.length);
    for (const std::string_view cell : cells)
      cell.empty() ? out.append_missing() : out.append(Cell(cell).text());
    return std::move(out).finish();
  }
  if (type == Type::Bool) {
    Array truths = presence(cells, {Tag::Boolean});
    truths.values = bits::from_test(
        truths.length, [&](int64_t i) { return truths.is_valid(i) && Cell(cells[i]).boolean(); });
    return truths;
  }
  const int64_t tick = spec["nanosecondsPerTick"].integer_or(1);
  expect(size_of(type) == 8 && tick > 0, "numbers of 64 bits");
  const Array present = presence(cells, {Tag::Number, Tag::Timestamp, Tag::Timedelta});
  Array numbers = Array::allocate(type, present.length);
  for (int64_t i = 0; i < numbers.length; ++i)
    numbers.data<uint64_t>()[i] = present.is_valid(i) ? word_of(cells[i], type, tick) : 0;
  numbers.set_validity(present.validity);
  return numbers;
}

void add_objects(Message& message, std::span<const Spec>& specs, const Cells& cells, size_t depth);

/// A map is a list of structs, each of a key and a value.
void add_lists(Message& message, std::span<const Spec>& specs, const Cells& cells, Tag tag,
               size_t depth) {
  start(message, presence(cells, {tag}));
  std::vector<Cells> sides(tag == Tag::Map ? 2 : 1);
  std::vector<int64_t> offsets{0};
  for (const std::string_view cell : cells) {
    for (Items items(cell.empty() ? "-" : cell); !items.empty();) {
      for (Cells& side : sides) side.push_back(items.take());
    }
    offsets.push_back(sides[0].size());
  }
  add_offsets(message, cells.size(), [&](int64_t i) { return offsets[i]; });
  if (tag == Tag::Map) {
    take(specs);
    start(message, Array{.length = offsets.back()});
  }
  for (const Cells& side : sides) add_objects(message, specs, side, depth + 1);
}

void add_structs(Message& message, std::span<const Spec>& specs, const Cells& cells,
                 const Spec::List& names, size_t depth) {
  start(message, presence(cells, {Tag::Struct}));
  std::unordered_map<std::string_view, size_t> places;
  for (const Spec& name : names) places.emplace(name.text(), places.size());
  std::vector<Cells> members(names.size(), Cells(cells.size()));
  for (size_t i = 0; i < cells.size(); ++i) {
    for (Items items(cells[i].empty() ? "-" : cells[i]); !items.empty();) {
      const std::string_view name = items.take();
      const auto place = places.find(name.substr(!name.empty()));
      check_unchanged(place != places.end());
      members[place->second][i] = items.take();
    }
  }
  for (const Cells& member : members) add_objects(message, specs, member, depth + 1);
}

void add_objects(Message& message, std::span<const Spec>& specs, const Cells& cells, size_t depth) {
  expect(depth <= object::kDeepest, "less nesting");
  const Spec& spec = take(specs);
  const std::string& kind = spec["kind"].text();
  if (kind == "Null") return message.add_node(cells.size(), presence(cells, {}).nulls);
  if (kind == "List") return add_lists(message, specs, cells, Tag::List, depth);
  if (kind == "Map") return add_lists(message, specs, cells, Tag::Map, depth);
  if (kind == "Struct") return add_structs(message, specs, cells, spec["names"].list(), depth);
  add_plain(message, unboxed(spec, cells));
}

}  // namespace

void encode(Message& message, std::span<const Spec>& specs, const Array& cells) {
  expect(!specs.empty(), "a spec for each column");
  if (!specs.front()["boxed"].flag()) {
    if (take(specs)["kind"].text() != "Decimal") return add_plain(message, cells);
    expect(cells.type == Type::Text, "decimals");
    return add_decimals(message, cells);
  }
  expect(cells.type == Type::Text, "object cells");
  Cells views(cells.length);
  for_each_present<std::string_view>(cells,
                                     [&](int64_t i, std::string_view cell) { views[i] = cell; });
  add_objects(message, specs, views, 0);
}

}  // namespace sunbear::ipc
