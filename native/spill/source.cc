#include "spill/column.h"
#include "spill/spill.h"

namespace sunbear {
namespace {

class SpilledSource final : public Source {
 public:
  using Columns = std::vector<std::shared_ptr<const SpilledColumn>>;

  SpilledSource(Columns columns, RowRange range, int64_t morsel_rows)
      : columns_(std::move(columns)), cuts_{range.first} {
    expect(morsel_rows > 0 && !columns_.empty(), "a column, and rows in a morsel");
    const int64_t end = range.first + range.count;
    for (const auto& column : columns_) expect(end <= column->rows(), "columns of one length");
    // A morsel ends with a piece, which spares a copy, unless that would leave it small.
    const auto starts = columns_[0]->starts();
    do {
      const int64_t first = cuts_.back();
      const auto next = std::ranges::upper_bound(starts, first + morsel_rows / 4);
      cuts_.push_back(std::min({end, first + morsel_rows, next == starts.end() ? end : *next}));
    } while (cuts_.back() < end);
  }

  int64_t morsels() const override { return cuts_.size() - 1; }

  Batch read(int64_t morsel) override {
    Batch batch{cuts_[morsel], cuts_[morsel + 1] - cuts_[morsel]};
    for (const auto& column : columns_)
      batch.columns.push_back(column->read({batch.first_row, batch.rows}));
    return batch;
  }

  std::optional<int64_t> rows() const override { return cuts_.back() - cuts_.front(); }

 private:
  Columns columns_;
  /// The first row of each morsel, and then the end.
  std::vector<int64_t> cuts_;
};

}  // namespace

std::shared_ptr<const SpilledColumn> spilled_input(const Inputs& inputs, const Spec& slot) {
  const auto* spilled = inputs.find<std::shared_ptr<const SpilledColumn>>(slot);
  return spilled ? *spilled : std::make_shared<const SpilledColumn>(inputs.column(slot));
}

std::unique_ptr<Source> open_spilled(const Spec& spec, const Inputs& inputs, const Context&) {
  SpilledSource::Columns columns;
  for (const Spec& slot : spec["columns"].list()) columns.push_back(spilled_input(inputs, slot));
  return std::make_unique<SpilledSource>(std::move(columns),
                                         RowRange{spec["first"].count(), spec["rows"].count()},
                                         spec["morselRows"].count());
}

}  // namespace sunbear
