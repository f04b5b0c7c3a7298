// The work goes in rounds. Each writes the pages that the last one encoded, encodes the row groups
// that the last one filled, and reads morsels for the next, all at once. So memory holds three
// rounds at most, and the short tasks of reading keep threads busy while long ones finish.
#include <deque>
#include <mutex>

#include "parquet/write/chunk.h"
#include "parquet/write/row_groups.h"
#include "parquet/write/sink.h"

namespace sunbear::parquet::write {
namespace {

/// Bounds the bookkeeping of a round whose morsels are nearly empty.
constexpr int64_t kMostMorsels = 4096;

/// A chunk to encode. It lets go of its cells when it is done, so that reading can reuse their
/// memory.
struct Task {
  const Leaf* leaf;
  std::vector<Array> pieces;
  Chunk chunk;
};

class Writer {
 public:
  Writer(Pipeline& pipeline, const Spec& sink)
      : pipeline_(pipeline),
        context_(pipeline.context()),
        compression_{codec_named(sink["codec"].text())},
        round_bytes_(sink["roundBytes"].count()),
        cutter_(pipeline.outputs(), sink["groupRows"].count(), sink["groupBytes"].count()),
        outlet_(sink["outlet"], context_) {
    if (!sink["level"].is_null()) compression_.level = sink["level"].integer();
    for (const Spec& leaf : sink["leaves"].list()) {
      expect(leaves_.emplace_back(leaf, pipeline.inputs(), context_).output < pipeline.outputs(),
             "a leaf of an output");
      order_.push_back(order_.size());
    }
  }

  Outcome run() && {
    while (next_morsel_ < pipeline_.morsels() || !group_rows_.empty()) {
      run_round();
      keep_chunks();
      cut_groups();
    }
    outlet_.write(std::move(pages_));
    return std::move(outlet_).finish(rows_, Spec(std::move(report_)));
  }

 private:
  void run_round() {
    next_task_ = 0;
    bytes_read_ = 0;
    // The first task has the pages, so it never waits for its turn. Each of the rest is a thread.
    outlet_.write_each(1 + context_.threads, [this](int64_t task) {
      if (task == 0) return std::exchange(pages_, {});
      while (run_task()) {
      }
      return Pieces();
    });
    if (failure_) std::rethrow_exception(failure_);
  }

  /// False if the round has no more. Tasks start in order, and the earliest failure is kept.
  bool run_task() {
    std::unique_lock lock(mutex_);
    const size_t task = next_task_++;
    const bool reads = task >= tasks_.size();
    if (failure_ || (reads && !wants_morsel())) return false;
    const int64_t morsel = reads ? next_morsel_++ : 0;
    std::optional<Rows>* const batch = reads ? &batches_.emplace_back() : nullptr;
    lock.unlock();
    try {
      if (reads) {
        bytes_read_ += batch->emplace(pipeline_.run(morsel)).bytes;
      } else {
        const size_t groups = group_rows_.size();
        encode(tasks_[task % groups * leaves_.size() + order_[task / groups]]);
      }
    } catch (...) {
      lock.lock();
      if (!failure_ || task < failed_task_) {
        failure_ = std::current_exception();
        failed_task_ = task;
      }
    }
    return true;
  }

  bool wants_morsel() const {
    return next_morsel_ < pipeline_.morsels() && bytes_read_ <= round_bytes_ &&
           std::ssize(batches_) < kMostMorsels;
  }

  void encode(Task& task) const {
    task.chunk = encode_chunk(*task.leaf, std::exchange(task.pieces, {}), compression_, context_);
  }

  void keep_chunks() {
    const Task* task = tasks_.data();
    for (const int64_t rows : group_rows_) {
      Spec::List reports;
      for (size_t i = 0; i < leaves_.size(); ++i, ++task) {
        pages_.push_back(task->chunk.pages);
        reports.push_back(task->chunk.report());
      }
      rows_ += rows;
      report_.emplace_back(Spec::Record{{"rows", Spec(static_cast<double>(rows))},
                                        {"chunks", Spec(std::move(reports))}});
    }
    // The leaves that were largest start first next time, so that a round ends on short tasks.
    if (!tasks_.empty())
      std::ranges::sort(order_, std::greater(),
                        [&](size_t leaf) { return tasks_[leaf].chunk.uncompressed_bytes; });
    tasks_.clear();
    group_rows_.clear();
  }

  void cut_groups() {
    if (batches_.empty()) return;
    std::vector<RowGroup> groups;
    for (const std::optional<Rows>& batch : batches_) cutter_.add(*batch, groups);
    batches_.clear();
    if (next_morsel_ == pipeline_.morsels()) cutter_.finish(groups);
    for (const RowGroup& group : groups) {
      group_rows_.push_back(group.rows);
      for (const Leaf& leaf : leaves_) tasks_.push_back({&leaf, group.columns[leaf.output]});
    }
  }

  Pipeline& pipeline_;
  const Context& context_;
  Compression compression_;
  const int64_t round_bytes_;
  std::vector<Leaf> leaves_;
  std::vector<size_t> order_;
  RowGroupCutter cutter_;
  Outlet outlet_;

  // What a round reads, encodes and writes.
  std::deque<std::optional<Rows>> batches_;
  std::vector<int64_t> group_rows_;
  std::vector<Task> tasks_;
  Pieces pages_;

  std::mutex mutex_;
  size_t next_task_ = 0;
  int64_t next_morsel_ = 0;
  std::atomic<int64_t> bytes_read_ = 0;
  std::exception_ptr failure_;
  size_t failed_task_ = 0;

  int64_t rows_ = 0;
  Spec::List report_;
};

}  // namespace
}  // namespace sunbear::parquet::write

sunbear::Outcome sunbear::parquet_sink(Pipeline& pipeline, const Spec& sink) {
  return parquet::write::Writer(pipeline, sink).run();
}
