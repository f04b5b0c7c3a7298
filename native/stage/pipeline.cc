#include "stage/pipeline.h"

#include "core/turns.h"
#include "kernels/gather.h"

namespace sunbear {
namespace {

/// A file has a dictionary for each of its parts. The few cells that a filter leaves of one must
/// not keep all its entries in memory.
void drop_sparse_dictionary(Array& cells) {
  constexpr int64_t kTrifle = 4096;
  if (cells.dictionary && cells.dictionary->length > 4 * cells.length &&
      cells.dictionary->size_in_bytes() > kTrifle) {
    cells = decoded(cells);
  }
}

}  // namespace

Pipeline::Pipeline(std::unique_ptr<Source> source, Program program, const Inputs& inputs,
                   const Context& context)
    : source_(std::move(source)), program_(std::move(program)), inputs_(inputs), context_(context) {
  if (context.signals) context.signals->morsels = morsels();
}

Batch Pipeline::run(int64_t morsel) {
  if (morsel == 0 && first_) return *first_;
  Batch batch = program_.run(source_->read(morsel));
  if (program_.filters() && !source_->rows())
    std::ranges::for_each(batch.columns, drop_sparse_dictionary);
  if (context_.signals) context_.signals->morsels_done.fetch_add(1, std::memory_order_relaxed);
  turns::pass();
  context_.check_cancelled();
  return batch;
}

const Batch& Pipeline::peek() {
  if (!first_) first_ = run(0);
  return *first_;
}

const Column* Pipeline::stored(size_t output) const {
  const std::optional<size_t> field = program_.field(output);
  const Column* column = field ? source_->stored(*field) : nullptr;
  return column && column->width() == width(output) ? column : nullptr;
}

}  // namespace sunbear
