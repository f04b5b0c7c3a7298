#include "kernels/learn/vectors.h"

#include "kernels/functions/list_items.h"

namespace sunbear::learn {
namespace {

using object::Cell;
using object::Tag;

/// NaN for a cell that is neither a number nor a boolean.
double number_in(Cell cell) {
  if (cell.tag() == Tag::Boolean) return cell.boolean();
  return cell.tag() == Tag::Number ? cell.number() : NAN;
}

constexpr size_t kNumberBytes = 11;

void write_number_item(TextBuilder& out, double value) {
  object::begin_item(out, kNumberBytes);
  object::write_number(out, value);
}

void write_name(TextBuilder& out, std::string_view name) {
  object::begin_item(out, 1 + name.size());
  object::write_tag(out, Tag::Text);
  out.write(name);
}

}  // namespace

bool read_vector(const Array& cells, int64_t i, int64_t size, std::vector<Entry>& entries) {
  expect(cells.type == Type::Text, "object cells");
  const std::string_view cell = cells.is_valid(i) ? cells.text(i) : std::string_view();
  const bool dense = object::is_list(cell);
  const std::string_view values = dense ? cell : object::field_of(cell, "values");
  if (!object::is_list(values)) return false;
  const size_t first = entries.size();
  bool fits = true;
  object::for_each_in(values, [&](Cell item) {
    entries.push_back({static_cast<int64_t>(entries.size() - first), number_in(item)});
    fits &= std::isfinite(entries.back().value);
  });
  if (dense) return fits && static_cast<int64_t>(entries.size() - first) == size;

  const std::string_view indices = object::field_of(cell, "indices");
  if (number_in(object::field_of(cell, "size")) != size || !object::is_list(indices)) return false;
  size_t next = first;
  object::for_each_in(indices, [&](Cell item) {
    const double index = number_in(item);
    fits &= next < entries.size() && index >= 0 && index < size && index == std::floor(index);
    if (fits) entries[next++].index = index;
  });
  return fits && next == entries.size();
}

void write_vector(TextBuilder& out, int64_t size, std::span<const Entry> entries) {
  const auto write_list = [&](std::string_view name, auto part) {
    write_name(out, name);
    object::begin_item(out, 1 + entries.size() * (4 + kNumberBytes));
    object::write_tag(out, Tag::List);
    for (const Entry& entry : entries) write_number_item(out, entry.*part);
  };
  object::write_tag(out, Tag::Struct);
  write_name(out, "size");
  write_number_item(out, size);
  write_list("indices", &Entry::index);
  write_list("values", &Entry::value);
}

bool SparseTile::advance() {
  first_ += rows_;
  rows_ = std::min(kRows, cells_.length - first_);
  entries_.clear();
  starts_.assign(1, 0);
  for (int64_t i = 0; i < rows_; ++i) {
    expect(read_vector(cells_, first_ + i, size_, entries_), "vectors of one size");
    starts_.push_back(entries_.size());
  }
  return rows_ > 0;
}

void SparseTile::project(const double* weights, Line& out) const {
  for (int64_t i = 0; i < rows_; ++i) {
    double sum = 0;
    for (size_t e = starts_[i]; e < starts_[i + 1]; ++e)
      sum += entries_[e].value * weights[entries_[e].index];
    out[i] = sum + weights[size_];
  }
}

void SparseTile::add_slopes(const Line& factors, double* totals) const {
  for (int64_t i = 0; i < rows_; ++i) {
    for (size_t e = starts_[i]; e < starts_[i + 1]; ++e)
      totals[entries_[e].index] += factors[i] * entries_[e].value;
    totals[size_] += factors[i];
  }
}

std::unique_ptr<Samples> samples_of(std::span<const Array> blocks, std::span<const int64_t> widths,
                                    std::span<const double> origin) {
  if (blocks.size() != 1 || blocks[0].type != Type::Text)
    return std::make_unique<Tile>(Features(blocks, widths), origin);
  expect(widths[0] == 1, "one column of vectors");
  return std::make_unique<SparseTile>(blocks[0], origin.size());
}

}  // namespace sunbear::learn
