// `object` cells as text whose bytes compare as Python compares the values.
#include "kernels/functions/function.h"
#include "kernels/functions/object_cell.h"

namespace sunbear {
namespace {

using object::Cell;
using object::Tag;

constexpr int kDeepest = 512;
constexpr size_t kTimeBytes = 13;

/// Ends text and lists, and is less than any way in which they could go on.
constexpr std::string_view kEnd("\0\0", 2);

void write_text(TextBuilder& out, std::string_view text) {
  write_tag(out, Tag::Text);
  for (size_t zero; (zero = text.find('\0')) != text.npos; text.remove_prefix(zero + 1)) {
    out.write(text.substr(0, zero + 1));
    out.write("\1");
  }
  out.write(text);
  out.write(kEnd);
}

/// No cell's bytes begin with another's, so a list's items can simply follow one another.
void write_cell(TextBuilder& out, std::string_view bytes, int depth) {
  expect(depth < kDeepest, "lists that are not nested so deep");
  const Cell cell(bytes);
  switch (cell.tag()) {
    case Tag::None: return out.write("\xff");  // a missing item, which comes last
    case Tag::Boolean: return object::write_number(out, cell.boolean());
    case Tag::Timestamp:
    case Tag::Timedelta: return out.write(bytes.substr(0, kTimeBytes));
    case Tag::Text: return write_text(out, cell.text());
    case Tag::List:
      write_tag(out, Tag::List);
      for (size_t at = 1, size; at + 4 <= bytes.size(); at += 4 + size) {
        size = object::read_big_endian(bytes, at, 4);
        write_cell(out, bytes.substr(at + 4, size), depth + 1);
      }
      return out.write(kEnd);
    default: return out.write(bytes);
  }
}

Array collate(Arguments in, const Spec&) {
  const Array& cells = in[0];
  expect(cells.type == Type::Text, "object cells");
  TextBuilder out(cells.length);
  for (int64_t i = 0; i < cells.length; ++i) {
    if (cells.is_valid(i)) write_cell(out, cells.text(i), 0);
    out.end_cell();
  }
  Array result = std::move(out).finish();
  result.set_validity(cells.validity);
  return result;
}

}  // namespace

std::span<const Function> collation_functions() {
  static constexpr Function kFunctions[] = {{"collate", 1, Function::Takes::Columns, collate}};
  return kFunctions;
}

}  // namespace sunbear
