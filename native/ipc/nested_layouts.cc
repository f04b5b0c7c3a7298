// Arrays that are made of others. Containers become `object` cells, from the inside out.
#include "ipc/field.h"
#include "kernels/concat.h"
#include "kernels/functions/object_cell.h"
#include "kernels/gather.h"
#include "kernels/keys/groups.h"
#include "objects/items.h"

namespace sunbear::ipc {
namespace {

using object::Tag;

/// No bytes for a missing one.
std::string_view cell_of(const Array& cells, int64_t i) {
  return cells.is_valid(i) ? cells.text(i) : std::string_view();
}

void write_bytes(const Cursor& at, TextBuilder& out, std::string_view bytes) {
  at.reading.spend(bytes.size());
  out.write(bytes);
}

void write_item(const Cursor& at, TextBuilder& out, std::string_view cell) {
  require(cell.size() <= UINT32_MAX, "items of less than 4 GB");
  at.reading.spend(4);
  object::write_big_endian(out, cell.size(), 4);
  write_bytes(at, out, cell);
}

/// The items of a child that each row has, as `object` cells.
class Items {
 public:
  Items(const Cursor& at, const Field& child, std::vector<Extent> extents)
      : extents_(std::move(extents)), part_(extents_.size()) {
    const int64_t length = at.reading.length(child);
    for (const Extent& items : extents_)
      require(items.count == 0 || items.within(length), "offsets within the items");
    for_each_cluster(extents_, 16, [&](Extent whole, std::span<const int64_t> rows) {
      for (const int64_t i : rows) {
        part_[i] = parts_.size();
        extents_[i].first -= whole.first;
      }
      parts_.push_back(at.reading.objects(child, whole));
    });
  }

  int64_t count(int64_t row) const { return extents_[row].count; }
  std::string_view at(int64_t row, int64_t item) const {
    return cell_of(parts_[part_[row]], extents_[row].first + item);
  }

 private:
  std::vector<Extent> extents_;
  std::vector<size_t> part_;
  std::vector<Array> parts_;
};

/// Lists, whose items are `extent(i)`. Those of a map are `entries`.
template <class ExtentOf>
Array lists_of(const Cursor& at, ExtentOf extent) {
  const Buffer present = at.validity();
  std::vector<Extent> extents(at.rows.count);
  for (int64_t i = 0; i < at.rows.count; ++i) {
    if (!present || bits::get(present.as<uint8_t>(), i)) extents[i] = extent(i);
  }
  const Items items(at, at.field.children[0], std::move(extents));
  const bool is_map = at["map"].flag();
  return at.write_cells([&](TextBuilder& out, int64_t i) {
    object::write_tag(out, is_map ? Tag::Map : Tag::List);
    for (int64_t k = 0; k < items.count(i); ++k)
      (is_map ? write_bytes : write_item)(at, out, items.at(i, k));
  });
}

Array lists(const Cursor& at) {
  const Buffer stored = at.offsets();
  const int64_t* offsets = stored.as<int64_t>();
  return lists_of(at, [=](int64_t i) { return Extent{offsets[i], offsets[i + 1] - offsets[i]}; });
}

Array list_views(const Cursor& at) {
  const Buffer offsets = at.integers(1, at["size"].count());
  const Buffer sizes = at.integers(2, at["size"].count());
  return lists_of(
      at, [&](int64_t i) { return Extent{offsets.as<int64_t>()[i], sizes.as<int64_t>()[i]}; });
}

Array fixed_lists(const Cursor& at) {
  const int64_t size = at["size"].count();
  return lists_of(at, [&](int64_t i) { return Extent{at.rows.first + i, 1}.times(size); });
}

std::vector<Array> members_of(const Cursor& at) {
  std::vector<Array> members;
  for (const Field& child : at.field.children)
    members.push_back(at.reading.objects(child, at.rows));
  return members;
}

/// Not cells by themselves: a key and its value, as two items of a map.
Array entries(const Cursor& at) {
  const std::vector<Array> members = members_of(at);
  const Array cells = at.write_cells([&](TextBuilder& out, int64_t i) {
    for (const Array& member : members) write_item(at, out, cell_of(member, i));
  });
  require(cells.nulls == 0, "maps that miss no entry");
  return cells;
}

std::string name_cell(const std::string& name) { return static_cast<char>(Tag::Text) + name; }

Array structs(const Cursor& at) {
  const std::vector<Array> members = members_of(at);
  std::vector<std::string> names;
  for (const Field& child : at.field.children)
    names.push_back(name_cell(child.spec["name"].text()));
  return at.write_cells([&](TextBuilder& out, int64_t i) {
    object::write_tag(out, Tag::Struct);
    for (size_t k = 0; k < members.size(); ++k) {
      write_item(at, out, names[k]);
      write_item(at, out, cell_of(members[k], i));
    }
  });
}

/// pandas' intervals, which are structs of their two ends.
Array intervals(const Cursor& at) {
  const std::vector<Array> ends = members_of(at);
  const int64_t closed = at["closed"].count() % 4;
  return at.write_cells([&](TextBuilder& out, int64_t i) {
    require(object::are_ends(cell_of(ends[0], i), cell_of(ends[1], i)),
            "intervals whose ends are in order");
    object::write_tag(out, Tag::Reference);
    for (const Array& side : ends) {
      const object::Cell end(cell_of(side, i));
      end.tag() == Tag::Number ? object::write_number(out, end.number())
                               : out.write(cell_of(side, i));
    }
    object::write_big_endian(out, closed, 1);
  });
}

/// Arrow's calendar intervals, as structs of their `parts`: two int32 at most, and then an int64.
Array spans(const Cursor& at) {
  const Spec::List& parts = at["parts"].list();
  expect(parts.size() >= 1 && parts.size() <= 3, "the parts of an interval");
  const int64_t size = 2 << parts.size();
  const Buffer stored = at.fixed(1, size);
  return at.write_cells([&](TextBuilder& out, int64_t i) {
    const Buffer cell = stored.from(i * size);
    object::write_tag(out, Tag::Struct);
    for (size_t k = 0; k < parts.size(); ++k) {
      write_item(at, out, name_cell(parts[k].text()));
      object::write_big_endian(out, 11, 4);
      object::write_integer(out, k < 2 ? cell.as<int32_t>()[k] : cell.as<int64_t>()[1]);
    }
  });
}

Array unions(const Cursor& at) {
  const Spec::List& ids = at["ids"].list();
  const std::vector<Field>& children = at.field.children;
  expect(ids.size() == children.size(), "an id for each member");
  const Buffer stored = at.fixed(0, 1);
  const int8_t* kinds = stored.as<int8_t>();
  const Buffer offsets = at["dense"].flag() ? at.integers(1, 4) : Buffer();
  std::vector<std::string_view> cells(at.rows.count);
  std::vector<Items> members;
  int64_t found = 0;
  for (size_t k = 0; k < children.size(); ++k) {
    const int64_t id = ids[k].integer();
    at.reading.spend(8 * at.rows.count);
    std::vector<Extent> extents(at.rows.count);
    for (int64_t i = 0; i < at.rows.count; ++i) {
      if (kinds[i] == id) extents[i] = {offsets ? offsets.as<int64_t>()[i] : at.rows.first + i, 1};
    }
    const Items& items = members.emplace_back(at, children[k], std::move(extents));
    for (int64_t i = 0; i < at.rows.count; ++i) {
      if (items.count(i) == 0) continue;
      cells[i] = items.at(i, 0);
      ++found;
    }
  }
  require(found == at.rows.count, "one member of a union for each cell");
  TextBuilder out(at.rows.count);
  for (const std::string_view cell : cells) {
    at.reading.spend(cell.size());
    cell.empty() ? out.append_missing() : out.append(cell);
  }
  return std::move(out).finish();
}

/// Text that is about to be repeated is encoded first, so that only its codes are.
Array compact(const Cursor& at, const Array& cells) {
  const bool is_plain = cells.type == Type::Text && !cells.dictionary && cells.length > 0;
  return is_plain ? dictionary_encoded(cells, at.reading.context.serial()) : cells;
}

Array runs(const Cursor& at) {
  Reading& reading = at.reading;
  const Field& ends = at.field.children[0];
  const auto ends_of = [&](Extent some) {
    const Array stored = reading.cells(ends, some);
    require(stored.nulls == 0, "an end for each run");
    return visit_among<int16_t, int32_t, int64_t>(stored.type, [&]<class T>(T) {
      return std::vector<int64_t>(stored.data<T>(), stored.data<T>() + stored.length);
    });
  };
  int64_t first = 0;
  for (int64_t last = reading.length(ends); first < last;) {
    const int64_t middle = first + (last - first) / 2;
    if (ends_of({middle, 1})[0] > at.rows.first)
      last = middle;
    else
      first = middle + 1;
  }
  check_addressable(at.rows.count);
  const Array positions = Array::of<Position>(at.rows.count);
  Position run = 0;
  int64_t row = 0;
  for (const int64_t end :
       ends_of({first, std::min(at.rows.count, reading.length(ends) - first)})) {
    if (row == at.rows.count) break;
    require(end > at.rows.first + row, "runs whose ends ascend");
    for (; row < at.rows.count && at.rows.first + row < end; ++row)
      positions.data<Position>()[row] = run;
    ++run;
  }
  require(row == at.rows.count, "runs that cover every row");
  return gather(compact(at, reading.cells(at.field.children[1], {first, run})), positions);
}

/// Each code's place among all the entries that its dictionary has in the file.
Array codes(const Cursor& at) {
  const Extent entries = at.field.dictionary->in_force(at.reading.body.block());
  const Type type = at["type"].type();
  const Buffer stored = at.fixed(1, size_of(type));
  Array places = Array::of<Position>(at.rows.count);
  places.set_validity(at.validity());
  visit_integer(type, [&]<class T>(T) {
    const T* codes = stored.as<T>();
    const auto is_known = [=](int64_t i) {
      return static_cast<uint64_t>(codes[i]) < static_cast<uint64_t>(entries.count);
    };
    Position* out = places.data<Position>();
    for (int64_t i = 0; i < places.length; ++i) {
      require(is_known(i) || !places.is_valid(i), "codes that are in their dictionary");
      out[i] = is_known(i) ? static_cast<Position>(entries.first + codes[i]) : 0;
    }
  });
  return places;
}

const Array& entries_of(const Cursor& at) {
  Dictionary& dictionary = *at.field.dictionary;
  const std::lock_guard lock(dictionary.mutex);
  if (dictionary.cells) return *dictionary.cells;
  const Context context = at.reading.context.serial();
  std::vector<Array> parts{Array::missing(Type::Text, 0)};
  for (const Block& block : dictionary.blocks) {
    const Body body(at.reading.input, block);
    parts.push_back(
        Reading(at.reading.input, body, context).objects(at.field.children[0], {0, block.rows}));
  }
  return dictionary.cells.emplace(compact(at, concat(Type::Text, parts, context)));
}

/// A dictionary inside a container, as the cells of its entries.
Array looked_up(const Cursor& at) { return gather(entries_of(at), codes(at)); }

}  // namespace

std::span<const Layout> nested_layouts() {
  static constexpr Layout kLayouts[] = {
      {"lists", 1, lists},     {"listViews", 1, list_views}, {"fixedLists", 1, fixed_lists},
      {"entries", 2, entries}, {"structs", -1, structs},     {"intervals", 2, intervals},
      {"spans", 0, spans},     {"unions", -1, unions},       {"runs", 2, runs},
      {"codes", 0, codes},     {"lookedUp", 1, looked_up},
  };
  return kLayouts;
}

}  // namespace sunbear::ipc
