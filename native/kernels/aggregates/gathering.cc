#include "kernels/aggregates/gathering.h"

#include <atomic>

#include "core/parallel.h"
#include "kernels/concat.h"
#include "kernels/filter.h"
#include "kernels/gather.h"
#include "kernels/keys/groups.h"
#include "simd/masks.h"

namespace sunbear {

void Gathering::update(std::span<const Array> arguments, const Position* ids) {
  const Array& cells = cells_.emplace_back(arguments[0]);
  expect(cells.type == type_, "cells of the aggregate's type");
  if (groups_ != 1)
    ids_.push_back(positions_of(cells.length, [=](int64_t i) { return ids ? ids[i] : 0; }));
}

void Gathering::merge(const Accumulator& later, const Position* ids) {
  const auto& other = static_cast<const Gathering&>(later);
  const bool leaves_out =
      ids && std::any_of(ids, ids + other.groups_, [](Position g) { return g < 0; });
  for (size_t part = 0; part < other.cells_.size(); ++part) {
    Array& cells = cells_.emplace_back(other.cells_[part]);
    if (groups_ == 1 && !leaves_out) continue;
    const Position* theirs = other.groups_ == 1 ? nullptr : other.ids_[part].data<Position>();
    Array own =
        !ids ? other.ids_[part]
             : positions_of(cells.length, [=](int64_t i) { return ids[theirs ? theirs[i] : 0]; });
    if (leaves_out) {
      const auto is_kept = [all = own.data<Position>()](int64_t i) { return all[i] >= 0; };
      Selection kept(Array::of_bits(simd::bitmap_of(own.length, is_kept), own.length));
      cells = kept.apply(cells);
      own = kept.apply(own);
    }
    if (groups_ != 1) ids_.push_back(std::move(own));
  }
}

namespace {

/// How many different cells a group has; missing counts as one of them unless `dropna`.
struct Distinct final : Gathering {
  using Gathering::Gathering;

  Array finish(const Context& context) override {
    const Array cells = counted(concat(type_, cells_, context));
    const bool dropna = call_["dropna"].flag();
    const Array counts = Array::of<int64_t>(groups_);
    if (groups_ == 1) {
      *counts.data<int64_t>() =
          group_rows({&cells, 1}, context).count() - (dropna && cells.nulls > 0);
      return counts;
    }
    Array ids = concat(Type::Int32, ids_, context);
    ids.bounds = Bounds{0, groups_ - 1};
    const Array keys[] = {cells, ids};
    const Groups pairs = group_rows(keys, context);
    std::fill_n(counts.data<int64_t>(), groups_, 0);
    // Threads would fight over a few counters, so each first counts those in a tally of its own.
    const int64_t size = 4 * context.chunk_rows;
    parallel_ranges(context, pairs.count(), size, [&](int64_t begin, int64_t end) {
      std::vector<int64_t> tally(groups_ <= size ? groups_ : 0);
      const auto add = [&](int64_t group, int64_t count) {
        __atomic_fetch_add(counts.data<int64_t>() + group, count, __ATOMIC_RELAXED);
      };
      for (const Position row : positions_in(pairs.firsts).subspan(begin, end - begin)) {
        if (dropna && !cells.is_valid(row)) continue;
        if (tally.empty())
          add(ids.at<Position>(row), 1);
        else
          ++tally[ids.at<Position>(row)];
      }
      for (size_t group = 0; group < tally.size(); ++group) {
        if (tally[group] > 0) add(group, tally[group]);
      }
    });
    return counts;
  }
};

}  // namespace

std::span<const Aggregate> gathering_aggregates() {
  static constexpr Aggregate kAggregates[] = {
      {"nunique", 1, gathering<Distinct>},
  };
  return kAggregates;
}

}  // namespace sunbear
