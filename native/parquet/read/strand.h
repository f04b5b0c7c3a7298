#pragma once

#include "parquet/read/field_reader.h"

namespace sunbear::parquet::reader {

/// The rows that are wanted of one row group, in pieces that each become a morsel.
struct Group {
  Group(const Spec& file, const Spec& spec, bool entries);

  int64_t rows_of(int64_t piece) const { return std::min(piece_rows, rows - piece * piece_rows); }

  const Spec& file;
  const Spec& spec;
  int64_t rows;
  int64_t piece_rows;
  /// Whether the only piece is instead the entries of a dictionary.
  bool entries;
  int64_t pieces;
};

/// One field of one row group, decoded a piece at a time.
class Strand {
 public:
  /// `input` is the group's file.
  Strand(const Group& group, size_t field, const Input& input, const Inputs& inputs,
         const Context& context);

  /// Pieces come in order. A Parser error names the file, the column and the row group.
  Array decode(int64_t piece);

 private:
  Array read(int64_t piece);

  const Group& group_;
  const size_t place_;
  const Spec& field_;
  const Input& input_;
  const Inputs& inputs_;
  const Context& context_;
  std::unique_ptr<FieldReader> reader_;
};

}  // namespace sunbear::parquet::reader
