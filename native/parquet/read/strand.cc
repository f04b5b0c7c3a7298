#include "parquet/read/strand.h"

#include "core/parallel.h"
#include "kernels/functions/function.h"

namespace sunbear::parquet::reader {

Group::Group(const Spec& file, const Spec& spec, bool entries)
    : file(file),
      spec(spec),
      rows(spec["rows"].count()),
      piece_rows(spec["morselRows"].count()),
      entries(entries) {
  expect(piece_rows > 0 && piece_rows <= kMaxPosition, "rows in a morsel");
  expect(spec["chunks"].list().size() == file["fields"].list().size(), "chunks for each field");
  pieces = entries ? 1 : std::max<int64_t>(1, divide_up(rows, piece_rows));
}

Strand::Strand(const Group& group, size_t field, const Input& input, const Inputs& inputs,
               const Context& context)
    : group_(group),
      place_(field),
      field_(group.file["fields"].list()[field]),

      input_(input),
      inputs_(inputs),
      context_(context) {}

Array Strand::read(int64_t piece) {
  const int64_t rows = group_.rows_of(piece);
  if (!field_["input"].is_null()) {
    const Column& constants = inputs_.column(field_["input"]);
    const int64_t row = field_["row"].count();
    expect(row < constants.rows() && constants.width() == 1, "a constant for the file");
    return broadcast(piece_of(constants, {row, 1}), rows);
  }
  if (piece == 0) {
    reader_ = std::make_unique<FieldReader>(input_, field_["shape"],
                                            group_.spec["chunks"].list()[place_], context_);
    reader_->skip(group_.spec["skip"].count());
  }
  Array cells = group_.entries ? reader_->entries(group_.rows) : reader_->read(rows);
  if (piece + 1 < group_.pieces) return cells;
  if (group_.spec["toEnd"].flag()) reader_->finish();
  reader_.reset();
  return cells;
}

Array Strand::decode(int64_t piece) {
  try {
    return read(piece);
  } catch (const Error& error) {
    using enum Error::Kind;
    if (error.kind() != Parser && error.kind() != Value && error.kind() != Overflow) throw;
    fail(Parser, group_.file["name"].text() + ", column " + field_["name"].text() + ", row group " +
                     std::to_string(group_.spec["number"].count()) + ": " + error.what());
  }
}

}  // namespace sunbear::parquet::reader
