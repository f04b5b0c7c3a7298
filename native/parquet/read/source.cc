// A morsel is some rows of one row group. A column of a row group can only be decoded from start to
// end, so the unit of work is the next piece of such a strand, and any thread may take it. A thread
// decodes what its own morsel lacks. Where others are already doing all of that, as with few
// columns, it works ahead on later row groups instead of waiting, while there is room for the
// results.
#include "parquet/read/source.h"

#include <condition_variable>
#include <map>
#include <mutex>

#include "core/pages.h"
#include "parquet/read/strand.h"

namespace sunbear {
namespace parquet::reader {
namespace {

/// Bytes that may be decoded before their morsel is asked for, for each thread.
constexpr int64_t kAheadBytes = 2 << 20;

/// A strand, and what has come of it. Only the thread that made it `busy` uses the strand itself.
struct Lane {
  Strand strand;
  bool busy = false;
  int64_t decoded = 0;
  /// Why piece number `decoded` will never come.
  std::exception_ptr failure;
  /// By piece, until its morsel takes it.
  std::map<int64_t, Array> ready;

  bool has_settled(int64_t piece) const { return decoded > piece || failure; }
};

/// A row group that is being read.
struct OpenGroup {
  std::shared_ptr<const Input> input;
  int64_t untaken;
  std::deque<Lane> lanes;
};

class ParquetSource final : public Source {
 public:
  ParquetSource(const Spec& spec, const Inputs& inputs, const Context& context)
      : inputs_(inputs), context_(context), entries_(spec["entries"].flag()) {
    for (const Spec& type : spec["types"].list()) types_.push_back(type.type());
    expect(!entries_ || types_.size() == 1, "the entries of one field");
    for (const Spec& file : spec["files"].list()) {
      expect(file["fields"].list().size() == types_.size(), "each field in each file");
      for (const Spec& group : file["groups"].list()) {
        starts_.push_back(starts_.back() + groups_.emplace_back(file, group, entries_).pieces);
        pages::check_room(static_cast<double>(starts_.back()) * sizeof(Array),
                          "the list of morsels");
      }
    }
  }

  int64_t morsels() const override { return std::max<int64_t>(1, starts_.back()); }

  Batch read(int64_t morsel) override {
    if (groups_.empty()) {
      Batch batch;
      for (const Type type : types_) batch.columns.push_back(Array::missing(type, 0));
      return batch;
    }
    const size_t number = std::ranges::upper_bound(starts_, morsel) - starts_.begin() - 1;
    const Group& group = groups_[number];
    const int64_t piece = morsel - starts_[number];
    Batch batch{group.spec["firstRow"].count() + piece * group.piece_rows, group.rows_of(piece)};

    std::unique_lock lock(mutex_);
    OpenGroup& open = opened(number);
    settle(number, piece, lock);
    for (Lane& lane : open.lanes) {
      if (lane.decoded <= piece) std::rethrow_exception(lane.failure);
      auto taken = lane.ready.extract(piece);
      expect(taken && taken.mapped().type == types_[batch.columns.size()], "cells of their type");
      held_bytes_ -= batch.columns.emplace_back(std::move(taken.mapped())).size_in_bytes();
    }
    if (--open.untaken == 0) open_.erase(number);
    if (entries_) batch.rows = batch.columns[0].length;
    return batch;
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  /// Groups are opened in order, and each only once.
  OpenGroup& opened(size_t number) {
    for (; unopened_ <= number; ++unopened_) {
      const Group& group = groups_[unopened_];
      // A file is opened once, so that one that is renamed over it is never read in its place.
      if (unopened_ == 0 || &group.file != &groups_[unopened_ - 1].file)
        input_ = std::make_shared<const Input>(group.file, inputs_);
      OpenGroup open{input_, group.pieces};
      for (size_t field = 0; field < types_.size(); ++field)
        open.lanes.push_back({Strand(group, field, *input_, inputs_, context_)});
      open_.emplace(unopened_, std::move(open));
    }
    expect(open_.contains(number), "each morsel to be read once");
    return open_.at(number);
  }

  /// Returns when every strand of a group has got past `piece`, or has failed.
  void settle(size_t number, int64_t piece, Lock& lock) {
    for (std::deque<Lane>& lanes = opened(number).lanes;;) {
      bool worked = false;
      bool lacking = false;
      for (Lane& lane : lanes) {
        for (; !lane.has_settled(piece) && !lane.busy; worked = true) advance(lane, lock);
        lacking |= !lane.has_settled(piece);
      }
      if (!lacking) return;
      if (worked) continue;
      if (Lane* lane = idle_lane(number))
        advance(*lane, lock);
      else
        advanced_.wait(lock);
    }
  }

  /// A strand that may be worked on ahead of need.
  Lane* idle_lane(size_t first) {
    if (held_bytes_ >= kAheadBytes * context_.threads) return nullptr;
    const size_t end = std::min(groups_.size(), first + context_.threads);
    for (size_t number = first; number < end; ++number) {
      if (number < unopened_ && !open_.contains(number)) continue;
      for (Lane& lane : opened(number).lanes) {
        if (!lane.busy && !lane.has_settled(groups_[number].pieces - 1)) return &lane;
      }
    }
    return nullptr;
  }

  void advance(Lane& lane, Lock& lock) {
    lane.busy = true;
    lock.unlock();
    try {
      Array cells = lane.strand.decode(lane.decoded);
      lock.lock();
      held_bytes_ +=
          lane.ready.emplace(lane.decoded, std::move(cells)).first->second.size_in_bytes();
      ++lane.decoded;
    } catch (...) {
      if (!lock) lock.lock();
      lane.failure = std::current_exception();
    }
    lane.busy = false;
    advanced_.notify_all();
  }

  const Inputs& inputs_;
  const Context& context_;
  const bool entries_;
  std::vector<Type> types_;
  std::deque<Group> groups_;
  /// The first morsel of each group, and then their number.
  std::vector<int64_t> starts_{0};

  std::mutex mutex_;
  std::condition_variable advanced_;
  std::map<size_t, OpenGroup> open_;
  size_t unopened_ = 0;
  /// The file of the last group that was opened.
  std::shared_ptr<const Input> input_;
  int64_t held_bytes_ = 0;
};

}  // namespace
}  // namespace parquet::reader

std::unique_ptr<Source> open_parquet(const Spec& spec, const Inputs& inputs,
                                     const Context& context) {
  return std::make_unique<parquet::reader::ParquetSource>(spec, inputs, context);
}

}  // namespace sunbear
