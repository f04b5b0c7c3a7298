#include "kernels/aggregates/gathering.h"

#include "kernels/concat.h"
#include "kernels/gather.h"
#include "kernels/keys/groups.h"

namespace sunbear {

void Gathering::update(std::span<const Array> arguments, const Position* ids) {
  const Array& cells = cells_.emplace_back(arguments[0]);
  expect(cells.type == type_, "cells of the aggregate's type");
  if (groups_ != 1)
    ids_.push_back(positions_of(cells.length, [=](int64_t i) { return ids ? ids[i] : 0; }));
}

void Gathering::merge(Accumulator& later, const Position* ids) {
  auto& other = static_cast<Gathering&>(later);
  for (size_t part = 0; part < other.cells_.size(); ++part) {
    const int64_t length = cells_.emplace_back(std::move(other.cells_[part])).length;
    if (groups_ == 1) continue;
    if (other.groups_ == 1) {
      ids_.push_back(positions_of(length, [=](int64_t) { return ids ? ids[0] : 0; }));
      continue;
    }
    Position* theirs = ids_.emplace_back(std::move(other.ids_[part])).data<Position>();
    for (int64_t i = 0; ids && i < length; ++i) theirs[i] = ids[theirs[i]];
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
    for (const Position row : positions_in(pairs.firsts))
      counts.data<int64_t>()[ids.at<Position>(row)] += !dropna || cells.is_valid(row);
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
