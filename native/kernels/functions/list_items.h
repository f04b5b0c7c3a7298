#pragma once

#include "core/error.h"
#include "kernels/functions/object_cell.h"

/// Reading and writing the items of an `object` cell that is a list or a struct.
namespace sunbear::object {

inline bool is_list(std::string_view cell) { return Cell(cell).tag() == Tag::List; }

/// Calls `visit(bytes)` for each item of a list. A missing one has no bytes.
template <class Visit>
void for_each_in(std::string_view list, Visit visit) {
  for (size_t at = 1; at < list.size();) {
    expect(list.size() - at >= 4, "the size of an item");
    const size_t size = read_big_endian(list.substr(at), 0, 4);
    expect(list.size() - at - 4 >= size, "a whole item");
    visit(list.substr(at + 4, size));
    at += 4 + size;
  }
}

/// The value of a struct's field; no bytes if it is missing, or if the cell is no struct.
inline std::string_view field_of(std::string_view cell, std::string_view name) {
  std::string_view value;
  if (Cell(cell).tag() != Tag::Struct) return value;
  bool is_name = true;
  bool wanted = false;
  for_each_in(cell, [&](std::string_view item) {
    if (wanted && !item.empty()) value = item;
    wanted = is_name && !item.empty() && Cell(item).text() == name;
    is_name = !is_name;
  });
  return value;
}

/// Starts an item of so many bytes, which the caller then writes.
inline void begin_item(TextBuilder& out, size_t size) { write_big_endian(out, size, 4); }

}  // namespace sunbear::object
