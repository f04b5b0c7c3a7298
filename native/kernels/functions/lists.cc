#include "kernels/functions/lists.h"

#include "kernels/functions/function.h"
#include "kernels/functions/object_cell.h"

namespace sunbear {
namespace {

/// Calls `visit(bytes)` for each item of cell `i`. A missing one has no bytes.
template <class Visit>
void for_each_item(const Array& cells, int64_t i, Visit visit) {
  const std::string_view cell = cells.is_valid(i) ? cells.text(i) : std::string_view();
  if (object::Cell(cell).tag() != object::Tag::List) return visit(cell);
  if (cell.size() == 1) return visit(std::string_view());
  for (size_t at = 1; at < cell.size();) {
    expect(cell.size() - at >= 4, "the size of an item");
    const size_t size = object::read_big_endian(cell.substr(at), 0, 4);
    expect(cell.size() - at - 4 >= size, "a whole item");
    visit(cell.substr(at + 4, size));
    at += 4 + size;
  }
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
  static constexpr Function kFunctions[] = {
      {"itemCounts", 1, Function::Takes::Columns, item_counts},
  };
  return kFunctions;
}

}  // namespace sunbear
