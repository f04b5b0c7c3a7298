// Arrays of bytes. Text is checked to be UTF-8, and anything else becomes `object` cells.
#include "ipc/field.h"
#include "kernels/functions/each_cell.h"
#include "kernels/functions/object_cell.h"
#include "text/utf8.h"

namespace sunbear::ipc {
namespace {

bool is_utf8(std::string_view text) { return text::valid_utf8_prefix(text) == text.size(); }

/// Whether all the bytes are UTF-8, and no cell starts inside a character.
bool is_sound(const Array& cells) {
  const int64_t* offsets = cells.data<int64_t>();
  const int64_t size = offsets[cells.length];
  const char* bytes = cells.bytes.as<char>();
  uint8_t seen = 0;
  for (int64_t at = 0; at < size; ++at) seen |= bytes[at];
  if (seen < 0x80) return true;
  const auto splits = [=](int64_t at) { return at < size && (bytes[at] & 0xc0) == 0x80; };
  return is_utf8({bytes, static_cast<size_t>(size)}) &&
         std::none_of(offsets, offsets + cells.length, splits);
}

/// Takes cells whose offsets start at 0.
Array finished(const Cursor& at, Array cells) {
  cells.set_validity(at.validity());
  const bool is_text = at["utf8"].flag();
  if (is_text && is_sound(cells)) return cells;
  // A missing cell may hold anything, so text that fails as a whole may yet pass cell by cell.
  return write_cells<std::string_view>(cells, [=](TextBuilder& out, std::string_view cell) {
    if (is_text)
      require(is_utf8(cell), "text in UTF-8");
    else
      object::write_tag(out, object::Tag::Bytes);
    out.write(cell);
  });
}

/// An array whose offsets are `offset(i)`, and that has no bytes yet.
template <class Offset>
Array laid_out(int64_t length, Offset offset) {
  const Array cells{
      .type = Type::Text, .length = length, .values = Buffer::of<int64_t>(length + 1)};
  int64_t* offsets = cells.data<int64_t>();
  for (int64_t i = 0; i <= length; ++i) offsets[i] = offset(i);
  return cells;
}

Array between_offsets(const Cursor& at) {
  const Buffer stored = at.offsets();
  const int64_t* offsets = stored.as<int64_t>();
  const int64_t first = offsets[0];
  Array cells = laid_out(at.rows.count, [=](int64_t i) { return offsets[i] - first; });
  cells.bytes = at.read(2, {first, offsets[cells.length] - first});
  return cells;
}

Array bytes(const Cursor& at) { return finished(at, between_offsets(at)); }

/// Cells that we wrote as we store them, whether they are text, decimals or objects.
Array stored_bytes(const Cursor& at) {
  Array cells = between_offsets(at);
  cells.set_validity(at.validity());
  if (cells.length != 1 || cells.validity) return cells;
  // A lone cell is there to be repeated, which shares its bytes if it is encoded.
  return {.type = Type::Text,
          .length = 1,
          .values = Buffer::filled(sizeof(int32_t), 0),
          .dictionary = std::make_shared<const Array>(std::move(cells))};
}

Array fixed_bytes(const Cursor& at) {
  const int64_t size = at["size"].count();
  const Buffer bytes = at.fixed(1, size);
  Array cells = laid_out(at.rows.count, [=](int64_t i) { return i * size; });
  cells.bytes = bytes;
  return finished(at, std::move(cells));
}

struct View {
  static constexpr int32_t kInline = 12;

  int32_t size;
  /// The bytes of a short cell start here, and go on over the other two members.
  char prefix[4];
  int32_t buffer;
  int32_t offset;
};

Array views(const Cursor& at) {
  // A long cell's place is its buffer's number and then its offset, too far apart to be confused.
  constexpr int kOffsetBits = 33;
  const Body& body = at.reading.body;
  const int64_t place = at["views"].count();
  const int64_t buffers =
      std::min<int64_t>(body.variadic(place + 1) - body.variadic(place), 1 << 29);
  const Buffer stored = at.fixed(1, sizeof(View));
  const Buffer present = at.validity();
  const View* views = stored.as<View>();

  std::vector<Extent> far(at.rows.count);
  int64_t size = 0;
  Array cells = laid_out(at.rows.count, [&](int64_t end) {
    if (end == 0 || (present && !bits::get(present.as<uint8_t>(), end - 1))) return size;
    const View& view = views[end - 1];
    require(view.size >= 0, "a length");
    if (view.size > View::kInline) {
      require(view.buffer >= 0 && view.buffer < buffers && view.offset >= 0,
              "views of data buffers");
      far[end - 1] = {int64_t{view.buffer} << kOffsetBits | view.offset, view.size};
    }
    return size += view.size;
  });
  at.reading.spend(size);
  cells.bytes = Buffer::allocate(size);

  const auto start_of = [&](int64_t i) {
    return cells.bytes.as<char>() + cells.data<int64_t>()[i];
  };
  // What is copied too much lands on later cells or on padding.
  for (int64_t i = 0; i < cells.length; ++i)
    std::memcpy(start_of(i), stored.as<char>() + i * sizeof(View) + 4, View::kInline);
  for_each_cluster(far, 1024, [&](Extent whole, std::span<const int64_t> rows) {
    const int64_t offset = whole.first & bits::lowest(kOffsetBits);
    const Buffer data = at.read(2 + (whole.first >> kOffsetBits), {offset, whole.count});
    for (const int64_t i : rows)
      std::memcpy(start_of(i), data.as<char>() + (far[i].first - whole.first), far[i].count);
  });
  return finished(at, std::move(cells));
}

}  // namespace

std::span<const Layout> text_layouts() {
  static constexpr Layout kLayouts[] = {
      {"bytes", 0, bytes},
      {"fixedBytes", 0, fixed_bytes},
      {"storedBytes", 0, stored_bytes},
      {"views", 0, views},
  };
  return kLayouts;
}

}  // namespace sunbear::ipc
