#include <bit>

#include "cuda/algorithms.h"
#include "cuda/functions.h"
#include "cuda/key_table.h"
#include "cuda/launch.h"

namespace sunbear::gpu {
namespace {

constexpr uint32_t kEmpty = UINT32_MAX;

/// Direct slots may be this many, however few the rows. It is a small part of a GPU's cache.
constexpr int64_t kFewSlots = 1 << 12;

/// Each of the leaders takes a pass over the rows. More than these cost as much as sorting all.
constexpr int64_t kMostLeaders = 8;

/// Rows of packed words.
struct Packed {
  Span<uint64_t> words;
  int width;

  ON_DEVICE uint64_t hash(int64_t row) const {
    uint64_t mixed = 0;
    for (int w = 0; w < width; ++w)
      mixed = functions::scramble(mixed + words[row * width + w] + 0x9e3779b97f4a7c15);
    return mixed;
  }

  ON_DEVICE bool equal(int64_t row, const Packed& other, int64_t other_row) const {
    for (int w = 0; w < width; ++w) {
      if (words[row * width + w] != other.words[other_row * width + w]) return false;
    }
    return true;
  }
};

/// Clears the flags of `within`, if there are any, for keys outside the packing.
Vector<uint64_t> pack_rows(const Packing& packing, Columns keys, Span<uint8_t> within = {}) {
  const int width = packing.words();
  const Vector<uint64_t> words(keys[0].length * width);
  const auto out = words.span();
  for (int w = 0; w < width; ++w) {
    const Vector<Digit> digits = packing.digits(w, keys);
    const Word word{digits.span()};
    launch(keys[0].length, [=] ON_DEVICE(int64_t row) {
      bool inside = true;
      out[row * width + w] = word.at(row, inside);
      if (!inside && !within.empty()) within[row] = 0;
    });
  }
  return words;
}

/// Writes each row's slot to `slot_of`.
KeyTable build(Columns keys, Span<uint32_t> slot_of) {
  KeyTable table{{keys.begin(), keys.end()}, Packing(keys)};
  const int64_t rows = keys[0].length;
  const int bits = table.packing.bits(0);
  table.direct = table.packing.words() == 1 && bits <= 30 &&
                 int64_t{1} << bits <= std::max(4 * rows, kFewSlots);
  const uint64_t size = table.direct ? 1 << bits : std::bit_ceil<uint64_t>(rows + rows / 2 + 1);
  if (size > kMostCells) throw Full{};
  table.slots = Vector<uint32_t>::filled(size, 0xff);
  const auto slots = table.slots.span();

  if (table.direct) {
    const Vector<Digit> digits = table.packing.digits(0, keys);
    const Word word{digits.span()};
    launch(rows, [=] ON_DEVICE(int64_t row) {
      const uint32_t slot = slot_of[row] = static_cast<uint32_t>(word[row]);
      atomic_min(slots[slot], static_cast<uint32_t>(row));
    });
    return table;
  }

  table.words = pack_rows(table.packing, keys);
  const Packed packed{table.words.span(), table.packing.words()};
  launch(rows, [=] ON_DEVICE(int64_t row) {
    for (uint64_t slot = packed.hash(row) & (size - 1);; slot = (slot + 1) & (size - 1)) {
      // A slot's row may change, but only to another with the same keys.
      const uint32_t held = compare_and_swap(slots[slot], kEmpty, static_cast<uint32_t>(row));
      if (held != kEmpty && !packed.equal(row, packed, held)) continue;
      if (held != kEmpty && row < held) atomic_min(slots[slot], static_cast<uint32_t>(row));
      slot_of[row] = static_cast<uint32_t>(slot);
      return;
    }
  });
  return table;
}

Vector<int32_t> used_slots(const KeyTable& table) {
  const Vector<uint8_t> used(table.slots.size());
  const auto out = used.span();
  const auto slots = table.slots.span();
  launch(used.size(), [=] ON_DEVICE(int64_t slot) { out[slot] = slots[slot] != kEmpty; });
  return places_of(used);
}

}  // namespace

KeyTable index_rows(Columns keys, bool& unique) {
  expect(!keys.empty(), "keys");
  // Two columns of text have different codes.
  for (const Column& key : keys) require(key.type != Type::Text);
  const Vector<uint32_t> slot_of(keys[0].length);
  KeyTable table = build(keys, slot_of.span());
  unique = used_slots(table).size() == keys[0].length;
  return table;
}

Column match(const KeyTable& table, Columns keys) {
  expect(!keys.empty(), "keys");
  Column found = Column::allocate(Type::Int32, keys[0].length, true);
  const auto slots = table.slots.span();
  if (table.direct) {
    const Vector<Digit> digits = table.packing.digits(0, keys);
    const Word word{digits.span()};
    const Cells out = found.cells();
    launch(found.length, [=] ON_DEVICE(int64_t row) {
      bool within = true;
      const uint64_t slot = word.at(row, within);
      const uint32_t held = within ? slots[slot] : kEmpty;
      out.set(row, {held, held != kEmpty});
    });
    return found;
  }

  found.valid = Vector<uint8_t>::filled(found.length, 1);
  const Cells out = found.cells();
  const Vector<uint64_t> words = pack_rows(table.packing, keys, out.valid);
  const int width = table.packing.words();
  const Packed wanted{words.span(), width}, indexed{table.words.span(), width};
  const uint64_t mask = table.slots.size() - 1;
  launch(found.length, [=] ON_DEVICE(int64_t row) {
    uint32_t held = kEmpty;
    for (uint64_t slot = wanted.hash(row); out.valid[row]; ++slot) {
      held = slots[slot & mask];
      if (held == kEmpty || wanted.equal(row, indexed, held)) break;
    }
    out.set(row, {held, held != kEmpty});
  });
  return found;
}

Groups group_rows(Columns keys) {
  expect(!keys.empty(), "keys");
  const Vector<uint32_t> ids(keys[0].length);
  const auto id = ids.span();
  const KeyTable table = build(keys, id);
  const Vector<int32_t> used = used_slots(table);
  const Vector<uint32_t> first_rows(used.size());
  const auto slots = table.slots.span(), first = first_rows.span();
  const auto slot = used.span();
  launch(used.size(), [=] ON_DEVICE(int64_t g) { first[g] = slots[slot[g]]; });
  sort_by(first_rows, used);
  // From here on a slot holds its group's number.
  launch(used.size(), [=] ON_DEVICE(int64_t g) { slots[slot[g]] = static_cast<uint32_t>(g); });
  launch(ids.size(), [=] ON_DEVICE(int64_t row) { id[row] = slots[id[row]]; });
  return {ids.as<int32_t>(), first_rows.as<int32_t>()};
}

std::vector<Column> pairs(const KeyTable& table, const Column& matches, bool keep_unmatched,
                          int64_t row_bytes) {
  expect(matches.type == Type::Int32, "the matches");
  // The right rows in order of their first equal row, which is what a match names.
  const int64_t right_rows = table.keys[0].length;
  const Vector<uint32_t> firsts = match(table, table.keys).values.as<uint32_t>();
  const Vector<int32_t> members = row_numbers(right_rows);
  sort_by(firsts, members);
  const Vector<int32_t> bounds = run_bounds(firsts);
  const auto bound = bounds.span(), member = members.span();

  const int64_t rows = matches.length;
  const Vector<int64_t> starts(rows + 1);
  const auto start = starts.span();
  const Cells matched = matches.cells();
  const Alarm astray = alarm();
  launch(rows + 1, [=] ON_DEVICE(int64_t row) {
    const Cell cell = row < rows ? matched[row] : Cell::missing();
    const bool known = cell.bits < static_cast<uint64_t>(right_rows);
    if (cell.present && !known) astray.raise();
    start[row] = !cell.present ? keep_unmatched
                 : known       ? bound[2 * cell.bits + 1] - bound[2 * cell.bits]
                               : 0;
  });
  sum_before(starts);
  const int64_t total = starts.slice(rows, 1).fetch()[0];
  check_room(static_cast<double>(total) * (8 + row_bytes));

  const Column left = Column::allocate(Type::Int32, total);
  const Column right = Column::allocate(Type::Int32, total, keep_unmatched);
  const Cells lefts = left.cells(), rights = right.cells();
  // A thread for each pair and not for each row, so that one common key holds up nothing.
  launch(total, [=] ON_DEVICE(int64_t pair) {
    int64_t row = 0;
    for (int64_t end = rows; end - row > 1;) {
      const int64_t middle = (row + end) / 2;
      (start[middle] <= pair ? row : end) = middle;
    }
    const Cell cell = matched[row];
    lefts.set(pair, Cell::of_integer(row));
    rights.set(pair, cell.present
                         ? Cell::of_integer(member[bound[2 * cell.bits] + pair - start[row]])
                         : cell);
  });
  return {left, right};
}

Column leaders(const Groups& groups, const Column& key, Direction way, int64_t count) {
  Column mask = Column::allocate(Type::Bool, key.length);
  if (count > kMostLeaders || count == 0) {
    mask.values = Vector<uint8_t>::filled(key.length, count > 0);
    return mask;
  }
  // The first word orders the rows, if more coarsely than all would.
  const Vector<Digit> digits = Packing({&key, 1}, {&way, 1}).digits(0, {&key, 1});
  const Word word{digits.span()};
  const auto id = groups.ids.span();
  Vector<uint64_t> limits;
  for (int64_t round = 0; round < count; ++round) {
    const auto next = Vector<uint64_t>::filled(groups.count(), 0xff);
    const auto passed = limits.span(), least = next.span();
    launch(key.length, [=] ON_DEVICE(int64_t row) {
      const uint64_t value = word[row];
      if (passed.empty() || value > passed[id[row]]) atomic_min(least[id[row]], value);
    });
    limits = next;
  }
  const auto limit = limits.span();
  const auto out = mask.values.span();
  launch(key.length, [=] ON_DEVICE(int64_t row) { out[row] = word[row] <= limit[id[row]]; });
  return mask;
}

}  // namespace sunbear::gpu
