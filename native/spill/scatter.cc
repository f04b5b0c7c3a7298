// Rows go to their partitions a wave of morsels at a time, so that what is written for each is not
// too small. Waves are cut by their bytes alone, and so do not depend on the threads.
#include <deque>

#include "core/parallel.h"
#include "kernels/concat.h"
#include "kernels/gather.h"
#include "kernels/partition.h"
#include "spill/router.h"
#include "spill/spill.h"
#include "spill/table_writer.h"

namespace sunbear {
namespace {

class Scatter {
 public:
  Scatter(Pipeline& pipeline, const Spec& sink)
      : pipeline_(pipeline),
        context_(pipeline.context()),
        router_(spill::make_router(sink["by"], pipeline)),
        wave_bytes_(sink["waveBytes"].count()),
        numbered_(sink["numbered"].flag()),
        table_(sink, router_.partitions),
        counts_(router_.partitions) {}

  Outcome run() && {
    for (int64_t next = 0; next < pipeline_.morsels();) {
      next += read_from(next);
      while (!waiting_.empty() && (waiting_bytes_ >= wave_bytes_ || next == pipeline_.morsels()))
        write(take_wave());
    }
    Outcome outcome = std::move(table_).finish(rows_);
    Spec::List counts;
    for (const double count : counts_) counts.emplace_back(count);
    outcome.sink_report = Spec(std::move(counts));
    return outcome;
  }

 private:
  struct Routed {
    std::vector<Array> columns;
    Array partitions;
    int64_t bytes = 0;
  };

  /// Reads about as many morsels as the wave has room for, and returns how many.
  int64_t read_from(int64_t first) {
    const int64_t room = std::min(first, (wave_bytes_ - waiting_bytes_) / largest_morsel_);
    std::vector<Routed> morsels(
        std::min(std::max<int64_t>(room, context_.threads), pipeline_.morsels() - first));
    parallel_for(context_, morsels.size(), [&](int64_t i) {
      Routed& morsel = morsels[i] = {pipeline_.run(first + i).columns};
      morsel.partitions = router_.route(morsel.columns);
      morsel.bytes = 3 * morsel.partitions.size_in_bytes();
      for (const Array& cells : morsel.columns) morsel.bytes += cells.size_in_bytes();
    });
    if (first == 0) {
      for (size_t c = 0; c < pipeline_.outputs(); ++c)
        table_.add_column(morsels[0].columns[c].type, pipeline_.width(c));
      if (numbered_) table_.add_column(Type::Int32, 1);
    }
    for (Routed& morsel : morsels) {
      waiting_bytes_ += morsel.bytes;
      largest_morsel_ = std::max(largest_morsel_, morsel.bytes);
      waiting_.push_back(std::move(morsel));
    }
    return morsels.size();
  }

  /// For each column, and then for the partitions: the arrays of the wave's morsels.
  std::vector<std::vector<Array>> take_wave() {
    std::vector<std::vector<Array>> wave(pipeline_.outputs() + 1);
    const int64_t left = waiting_bytes_ - wave_bytes_;
    do {
      Routed& morsel = waiting_.front();
      for (size_t c = 0; c < morsel.columns.size(); ++c)
        wave[c].push_back(std::move(morsel.columns[c]));
      wave.back().push_back(std::move(morsel.partitions));
      waiting_bytes_ -= morsel.bytes;
      waiting_.pop_front();
    } while (!waiting_.empty() && waiting_bytes_ > left);
    return wave;
  }

  Array joined(std::vector<Array> parts) const { return concat(parts[0].type, parts, context_); }

  void write(std::vector<std::vector<Array>> wave) {
    const Partitions partitions = partition_rows(positions_in(joined(std::move(wave.back()))), 0,
                                                 router_.partitions, context_);
    const Position* starts = partitions.starts.data<Position>();
    if (numbered_) check_addressable(rows_ + partitions.rows.length);
    for (size_t c = 0; c < table_.columns(); ++c) {
      const bool numbers = c == pipeline_.outputs();
      const Array cells = numbers ? Array() : joined(std::move(wave[c]));
      parallel_for(context_, router_.partitions, [&](int64_t p) {
        const Array rows = partitions.rows.slice(starts[p], starts[p + 1] - starts[p]);
        const auto number = [&](int64_t i) { return rows_ + rows.at<Position>(i); };
        table_.write(
            c, p,
            numbers ? positions_of(rows.length, number) : gather(cells, rows, table_.width(c)));
      });
    }
    for (int64_t p = 0; p < router_.partitions; ++p) counts_[p] += starts[p + 1] - starts[p];
    rows_ += partitions.rows.length;
  }

  Pipeline& pipeline_;
  const Context& context_;
  const spill::Router router_;
  const int64_t wave_bytes_;
  const bool numbered_;
  spill::TableWriter table_;
  std::vector<int64_t> counts_;
  int64_t rows_ = 0;
  std::deque<Routed> waiting_;
  int64_t waiting_bytes_ = 0;
  int64_t largest_morsel_ = 1;
};

}  // namespace

Outcome scatter_sink(Pipeline& pipeline, const Spec& sink) { return Scatter(pipeline, sink).run(); }

}  // namespace sunbear
