#pragma once

#include <span>
#include <vector>

#include "core/text_builder.h"
#include "kernels/learn/tile.h"

/// Vectors that are `object` cells: a list of numbers, or a struct of `size`, `indices` and
/// `values`.
namespace sunbear::learn {

struct Entry {
  int64_t index;
  double value;
};

/// Appends the entries of cell `i`. False unless it is a vector of `size` finite numbers.
bool read_vector(const Array& cells, int64_t i, int64_t size, std::vector<Entry>& entries);

/// Writes a sparse vector as the current cell.
void write_vector(TextBuilder& out, int64_t size, std::span<const Entry> entries);

/// A few rows of a column of vectors, at a cost that goes by their entries and not by their size.
class SparseTile final : public Samples {
 public:
  SparseTile(const Array& cells, int64_t size) : cells_(cells), size_(size) {}

  bool advance() override;
  void project(const double* weights, Line& out) const override;
  void add_slopes(const Line& factors, double* totals) const override;

  std::span<const Entry> entries() const { return entries_; }

 private:
  const Array& cells_;
  int64_t size_;
  std::vector<Entry> entries_;
  /// Where each row's entries start, and then their number.
  std::vector<size_t> starts_;
};

/// The tiles of Float64 blocks less `origin`; or of one column of vectors of that length, as they
/// are.
std::unique_ptr<Samples> samples_of(std::span<const Array> blocks, std::span<const int64_t> widths,
                                    std::span<const double> origin);

}  // namespace sunbear::learn
