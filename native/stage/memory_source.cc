#include "core/pages.h"
#include "kernels/concat.h"
#include "stage/source.h"

namespace sunbear {
namespace {

class MemorySource final : public Source {
 public:
  MemorySource(std::vector<Column> columns, int64_t first, int64_t rows, int64_t morsel_rows)
      : columns_(std::move(columns)), first_(first), rows_(rows) {
    expect(morsel_rows > 0, "rows in a morsel");
    pages::check_room(static_cast<double>(rows / morsel_rows) * sizeof(RowRange),
                      "the list of morsels");
    for (Column& column : columns_) column = column.slice(first, rows);
    pieces_ = cut_at_chunks(columns_, {0, rows}, morsel_rows);
    if (pieces_.empty()) pieces_.push_back({0, 0});
  }

  int64_t morsels() const override { return pieces_.size(); }

  Batch read(int64_t morsel) override {
    const RowRange piece = pieces_[morsel];
    Batch batch{first_ + piece.first, piece.count};
    batch.columns.reserve(columns_.size());
    for (const Column& column : columns_) batch.columns.push_back(piece_of(column, piece));
    return batch;
  }

  std::optional<int64_t> rows() const override { return rows_; }
  const Column* stored(size_t field) const override {
    return field < columns_.size() ? &columns_[field] : nullptr;
  }

 private:
  std::vector<Column> columns_;
  int64_t first_;
  int64_t rows_;
  std::vector<RowRange> pieces_;
};

}  // namespace

std::unique_ptr<Source> open_memory(const Spec& spec, const Inputs& inputs, const Context&) {
  std::vector<Column> columns;
  for (const Spec& slot : spec["columns"].list()) columns.push_back(inputs.column(slot));
  return std::make_unique<MemorySource>(std::move(columns), spec["first"].count(),
                                        spec["rows"].count(), spec["morselRows"].count());
}

std::unique_ptr<Source> open_concat(const Spec& spec, const Inputs& inputs,
                                    const Context& context) {
  std::vector<Column> columns;
  for (const Spec& slots : spec["columns"].list()) {
    expect(!slots.list().empty(), "something to concatenate");
    const Column& first = inputs.column(slots.list()[0]);
    std::vector<Array> chunks;
    for (const Spec& slot : slots.list()) {
      const auto more = inputs.column(slot).chunks();
      chunks.insert(chunks.end(), more.begin(), more.end());
    }
    columns.push_back(coalesce(first.type(), std::move(chunks), first.width(), context));
  }
  return std::make_unique<MemorySource>(std::move(columns), 0, spec["rows"].count(),
                                        context.chunk_rows);
}

}  // namespace sunbear
