#include "ipc/field.h"

#include "kernels/functions/function.h"
#include "simd/masks.h"

namespace sunbear::ipc {
namespace {

/// A schema nests at most 64 deep, and a dictionary at each level adds one.
constexpr int kDeepest = 140;

const Layout& layout_named(std::string_view name) {
  for (const auto family : {number_layouts(), text_layouts(), nested_layouts()}) {
    const auto found = std::ranges::find(family, name, &Layout::name);
    if (found != family.end()) return *found;
  }
  broken_contract("a known layout");
}

}  // namespace

Extent Dictionary::in_force(const Block& block) const {
  const size_t seen =
      std::ranges::lower_bound(blocks, block.order, {}, &Block::order) - blocks.begin();
  const int64_t first = seen == 0 ? 0 : std::min(blocks[seen - 1].replaced, starts[seen]);
  return {first, starts[seen] - first};
}

Field Field::take(std::span<const Spec>& specs, const Input& input, int depth) {
  expect(!specs.empty() && depth < kDeepest, "a spec for each field");
  const Spec& spec = specs.front();
  specs = specs.subspan(1);
  const Layout& layout = layout_named(spec["layout"].text());
  const int64_t children = spec["children"].count();
  expect(layout.children < 0 || children == layout.children, "the children that a layout has");
  Field field{spec, layout.decoder};
  for (int64_t k = 0; k < children; ++k) field.children.push_back(take(specs, input, depth + 1));

  field.dictionary = std::make_unique<Dictionary>(Block::list(spec["dictionary"], input));
  std::vector<int64_t>& starts = field.dictionary->starts;
  for (const Block& block : field.dictionary->blocks) starts.push_back(starts.back() + block.rows);
  require(starts.back() <= kMaxPosition, "a dictionary of fewer than 2^31 entries");
  return field;
}

Reading::Reading(const Input& input, const Body& body, const Context& context)
    : input(input), body(body), context(context) {
  const Block& block = body.block();
  allowance_ = (1 << 26) + block.body.count * (block.codec == Codec::None ? 1 << 10 : 1 << 16);
}

void Reading::spend(int64_t bytes) {
  require(bytes <= allowance_, "cells whose size is in proportion to that of their batch");
  allowance_ -= bytes;
}

Array Reading::cells(const Field& field, Extent rows) {
  context.check_cancelled();
  require(rows.within(length(field)), "an array that has every cell");
  spend(16 * rows.count);
  return field.decoder(Cursor(*this, field, rows));
}

Array Reading::objects(const Field& field, Extent rows) {
  const Array plain = cells(field, rows);
  const Spec& box = field.spec["box"];
  const Array boxed = box.is_null() ? plain : function_named(box["fn"].text())({&plain, 1}, box);
  expect(boxed.type == Type::Text && boxed.length == rows.count, "object cells");
  return boxed;
}

Cursor::Cursor(Reading& reading, const Field& field, Extent rows)
    : reading(reading),
      field(field),
      rows(rows),
      first_(field.spec["buffer"].count() + reading.body.variadic(field.spec["views"].count())) {}

Buffer Cursor::bitmap(int64_t buffer) const {
  const int64_t skipped = rows.first % 8;
  return bits::slice(read(buffer, {rows.first / 8, (skipped + rows.count + 7) / 8}), skipped,
                     rows.count);
}

Buffer Cursor::validity() const {
  const bool whole = rows.count == 0 || reading.body.node(field.spec["node"].count()).nulls == 0;
  return whole ? Buffer() : bitmap(0);
}

Buffer Cursor::integers(int64_t buffer, int64_t size, int64_t extra) const {
  expect(size == 4 || size == 8, "integers of 4 or 8 bytes");
  const int64_t count = rows.count + extra;
  // An empty array need not have its one offset.
  if (rows.count == 0) return Buffer::filled(8 * count, 0);
  const Buffer stored = read(buffer, Extent{rows.first, count}.times(size));
  if (size == 8) return stored;
  const Buffer wide = Buffer::of<int64_t>(count);
  std::copy_n(stored.as<int32_t>(), count, wide.as<int64_t>());
  return wide;
}

Buffer Cursor::offsets() const {
  const Buffer offsets = integers(1, field.spec["size"].count(), 1);
  const int64_t* at = offsets.as<int64_t>();
  require(at[0] >= 0 &&
              simd::all_of<int64_t>(rows.count, [=](int64_t i) { return at[i] <= at[i + 1]; }),
          "offsets that ascend");
  return offsets;
}

}  // namespace sunbear::ipc
