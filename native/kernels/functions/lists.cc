#include "kernels/functions/lists.h"

#include "kernels/functions/function.h"
#include "kernels/functions/list_items.h"
#include "kernels/functions/slice.h"
#include "kernels/gather.h"
#include "kernels/strings/cells.h"

namespace sunbear {
namespace {

using Items = std::vector<std::string_view>;

using object::for_each_in;
using object::is_list;

/// Calls `visit(bytes)` for each item of cell `i`, by the rules of `unnest`.
template <class Visit>
void for_each_item(const Array& cells, int64_t i, Visit visit) {
  const std::string_view cell = cells.is_valid(i) ? cells.text(i) : std::string_view();
  if (!is_list(cell)) return visit(cell);
  if (cell.size() == 1) return visit(std::string_view());
  for_each_in(cell, visit);
}

/// Fills `items`, and tells whether the cell is a list.
bool read_list(std::string_view cell, Items& items) {
  items.clear();
  if (!is_list(cell)) return false;
  for_each_in(cell, [&](std::string_view item) { items.push_back(item); });
  return true;
}

/// The text that `write(out, items)` writes for each list. Other cells become missing.
template <class Write>
Array rewrite_lists(const Array& cells, Write write) {
  Items items;
  return strings::rewrite_each(cells, strings::bytes_of(cells).size(),
                               [&](TextBuilder& out, std::string_view cell) {
                                 return read_list(cell, items) && write(out, items);
                               });
}

Array list_length(const Array& cells, const Spec&) {
  Array lengths = Array::of<int64_t>(cells.length);
  lengths.set_validity(bits::from_test(cells.length, [&](int64_t i) {
    int64_t& length = lengths.data<int64_t>()[i] = 0;
    if (!cells.is_valid(i) || !is_list(cells.plain_text(i))) return false;
    for_each_in(cells.plain_text(i), [&](std::string_view) { ++length; });
    return true;
  }));
  return lengths;
}

Array list_item(const Array& cells, const Spec& call) {
  return rewrite_lists(cells, [index = call["index"].integer()](TextBuilder& out, Items& items) {
    const int64_t at = index < 0 ? index + std::ssize(items) : index;
    if (at < 0 || at >= std::ssize(items)) return false;
    strings::write_part(out, items[at]);
    return !items[at].empty();
  });
}

Array list_slice(const Array& cells, const Spec& call) {
  return rewrite_lists(cells, [wanted = Slice(call)](TextBuilder& out, Items& items) {
    object::write_tag(out, object::Tag::List);
    wanted.for_each(items.size(), [&](int64_t i) {
      object::begin_item(out, items[i].size());
      strings::write_part(out, items[i]);
    });
    return true;
  });
}

/// The items with `separator` between them, as text; missing unless all are text.
Array list_join(const Array& cells, const Spec& call) {
  const std::string_view separator = call["separator"].text();
  return rewrite_lists(cells, [=](TextBuilder& out, Items& items) {
    const auto is_text = [](object::Cell item) { return item.tag() == object::Tag::Text; };
    if (!std::ranges::all_of(items, is_text)) return false;
    for (size_t i = 0; i < items.size(); ++i) {
      if (i > 0) out.write(separator);
      strings::write_part(out, object::Cell(items[i]).text());
    }
    return true;
  });
}

/// The value of each struct's field of some `name`.
Array struct_field(const Array& cells, const Spec& call) {
  const std::string_view name = call["name"].text();
  return strings::pick_from_each(cells, [=](std::string_view cell) {
    const std::string_view value = object::field_of(cell, name);
    return value.empty() ? std::nullopt : std::optional(value);
  });
}

/// A block of each list's first `count` items, filled up with missing cells.
Array list_columns(Arguments in, const Spec& call) {
  const int64_t count = call["count"].count();
  expect(in[0].type == Type::Text, "object cells");
  check_addressable(count);
  check_addressable(count * in[0].length);
  TextBuilder out(count * in[0].length);
  Items items;
  for (int64_t i = 0; i < in[0].length; ++i) {
    read_list(in[0].is_valid(i) ? in[0].text(i) : std::string_view(), items);
    items.resize(count);
    for (const std::string_view item : items)
      item.empty() ? out.append_missing() : out.append(item);
  }
  return std::move(out).finish();
}

/// Each row of a block of `count` object cells, as a list.
Array list_of(Arguments in, const Spec& call) {
  const int64_t count = call["count"].count();
  expect(in[0].type == Type::Text && count > 0 && in[0].length % count == 0, "rows of objects");
  TextBuilder out(in[0].length / count);
  for (int64_t first = 0; first < in[0].length; first += count) {
    object::write_tag(out, object::Tag::List);
    for (int64_t i = first; i < first + count; ++i) {
      const std::string_view item = in[0].is_valid(i) ? in[0].text(i) : std::string_view();
      object::begin_item(out, item.size());
      out.write(item);
    }
    out.end_cell();
  }
  return std::move(out).finish();
}

Array item_counts(Arguments in, const Spec&) {
  expect(in[0].type == Type::Text, "object cells");
  Array counts = Array::of<int64_t>(in[0].length);
  for (int64_t i = 0; i < counts.length; ++i) {
    int64_t count = 0;
    for_each_item(in[0], i, [&](std::string_view) { ++count; });
    counts.data<int64_t>()[i] = count;
  }
  return counts;
}

}  // namespace

Array unnest(const Array& cells) {
  expect(cells.type == Type::Text, "object cells");
  int64_t count = 0;
  int64_t bytes = 0;
  for (int64_t i = 0; i < cells.length; ++i) {
    for_each_item(cells, i, [&](std::string_view item) {
      ++count;
      bytes += item.size();
    });
  }
  TextBuilder items(count, bytes);
  for (int64_t i = 0; i < cells.length; ++i) {
    for_each_item(cells, i, [&](std::string_view item) {
      item.empty() ? items.append_missing() : items.append(item);
    });
  }
  return std::move(items).finish();
}

std::span<const Function> list_functions() {
  using enum Function::Takes;
  using strings::per_entry;
  static constexpr Function kFunctions[] = {
      {"itemCounts", 1, Columns, item_counts},
      {"listOf", 1, Blocks, list_of},
      // These give a missing cell for one of another kind.
      {"structField", 1, Columns, per_entry<struct_field>},
      {"listLength", 1, Columns, per_entry<list_length>},
      {"listItem", 1, Columns, per_entry<list_item>},
      {"listSlice", 1, Columns, per_entry<list_slice>},
      {"listJoin", 1, Columns, per_entry<list_join>},
      {"listColumns", 1, Blocks, list_columns},
  };
  return kFunctions;
}

}  // namespace sunbear
