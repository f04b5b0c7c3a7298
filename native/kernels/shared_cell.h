#pragma once

#include "core/column.h"
#include "core/error.h"

/// Doubles that a sink lays out once and a function then reads for every morsel. They travel as one
/// cell of encoded text, whose bytes each morsel's gather shares.
namespace sunbear {

inline Column shared_cell(Buffer doubles, int64_t count) {
  const Array bytes{.type = Type::Text,
                    .length = 1,
                    .values = Buffer::filled(2 * sizeof(int64_t), 0),
                    .bytes = std::move(doubles)};
  bytes.data<int64_t>()[1] = count * sizeof(double);
  return Column(Array{.type = Type::Text,
                      .length = 1,
                      .values = Buffer::filled(sizeof(int32_t), 0),
                      .dictionary = std::make_shared<const Array>(bytes)});
}

/// A cell that has crossed a cluster is plain, and a stage of a few rows leaves it so.
inline std::string_view shared_bytes(const Array& cell) {
  expect(cell.type == Type::Text && (cell.dictionary || cell.length > 0), "a shared cell");
  return (cell.dictionary ? *cell.dictionary : cell).text(0);
}

inline const double* shared_doubles(const Array& cell, int64_t count) {
  const std::string_view bytes = shared_bytes(cell);
  expect(std::ssize(bytes) / 8 == count &&
             reinterpret_cast<uintptr_t>(bytes.data()) % alignof(double) == 0,
         "a shared cell of the right shape");
  return reinterpret_cast<const double*>(bytes.data());
}

}  // namespace sunbear
