#include "parquet/write/leaf.h"

#include "kernels/concat.h"
#include "kernels/filter.h"
#include "objects/items.h"
#include "parquet/write/objects.h"

namespace sunbear::parquet::write {
namespace {

template <class T>
struct Named {
  std::string_view name;
  T value;
};

constexpr Named<Leaf::Form> kForms[] = {
    {"plain", Leaf::Form::Plain}, {"decimal", Leaf::Form::Decimal}, {"object", Leaf::Form::Object}};

constexpr Named<Step::Kind> kSteps[] = {{"item", Step::Kind::Item},
                                        {"field", Step::Kind::Field},
                                        {"key", Step::Kind::Key},
                                        {"value", Step::Kind::Value}};

Array without_missing(Array piece) {
  if (!piece.validity) return piece;
  Selection present(Array::of_bits(std::exchange(piece.validity, {}), piece.length));
  piece.nulls = 0;
  return present.apply(piece);
}

Buffer joined_validity(std::span<const Array> pieces, int64_t rows) {
  Buffer validity = bits::filled(rows, false);
  int64_t first = 0;
  for (const Array& piece : pieces) {
    bits::merge_into(validity.as<uint64_t>(), first, piece.valid_bits(), piece.length);
    first += piece.length;
  }
  return validity;
}

}  // namespace

Leaf::Leaf(const Spec& spec, const Inputs& inputs, const Context& context)
    : name(spec["name"].text()),
      output(spec["output"].count()),
      type(spec["type"].type()),
      form(spec["form"].choose(kForms).value),
      nanoseconds_per_tick(spec["nanosecondsPerTick"].integer_or(1)) {
  expect(!is_number(type) || size_of(type) >= 4, "numbers of a size that Parquet has");
  expect(form != Form::Decimal || type == Type::Text, "decimals stored as text");
  expect(nanoseconds_per_tick > 0, "a unit of time");
  if (!spec["categories"].is_null()) {
    categories = contiguous(inputs.column(spec["categories"]), context);
    expect(categories->type == type && type != Type::Bool && form != Form::Object,
           "categories that a dictionary page can hold");
  }
  expect(spec["steps"].list().size() <= (form == Form::Object ? object::kDeepest : 0),
         "fewer steps");
  for (const Spec& step : spec["steps"].list()) {
    const Step::Kind kind = step["kind"].choose(kSteps).value;
    const bool repeats = kind != Step::Kind::Field;
    steps.push_back({kind, repeats ? "" : step["field"].text()});
    most_repetition += repeats;
    most_definition += repeats + (kind != Step::Kind::Key);
  }
}

Cells cells_of(const Leaf& leaf, std::span<const Array> pieces) {
  const bool is_object = leaf.form == Leaf::Form::Object;
  const Type stored = is_object ? Type::Text : leaf.categories ? Type::Int32 : leaf.type;
  for (const Array& piece : pieces) expect(piece.type == stored, "an output of its leaf's type");
  if (is_object) return shred(leaf, pieces);
  Cells cells;
  for (const Array& piece : pieces) {
    cells.slots += piece.length;
    cells.present += cells.values.emplace_back(without_missing(piece)).length;
  }
  if (cells.present < cells.slots) cells.validity = joined_validity(pieces, cells.slots);
  return cells;
}

}  // namespace sunbear::parquet::write
