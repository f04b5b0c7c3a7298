#include "stage/sinks/science.h"

#include <mutex>

#include "core/pages.h"
#include "core/parallel.h"
#include "kernels/concat.h"
#include "kernels/gather.h"
#include "kernels/geo/regions.h"
#include "kernels/triangle.h"

namespace sunbear {
namespace {

/// Arrays of totals, of which each running task borrows one.
class Ledgers {
 public:
  explicit Ledgers(int64_t size) : size_(size) {}

  Buffer borrow() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) return Buffer::filled(size_ * sizeof(uint64_t), 0);
    Buffer ledger = std::move(idle_.back());
    idle_.pop_back();
    return ledger;
  }

  void give_back(Buffer ledger) {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(ledger));
  }

  Array sum(const Context& context) {
    const Array totals{.type = Type::Int64, .length = size_, .values = borrow()};
    parallel_ranges(context, size_, context.chunk_rows, [&](int64_t begin, int64_t end) {
      for (const Buffer& ledger : idle_) {
        for (int64_t i = begin; i < end; ++i)
          totals.data<uint64_t>()[i] += ledger.as<uint64_t>()[i];
      }
    });
    return totals;
  }

 private:
  int64_t size_;
  std::mutex mutex_;
  std::vector<Buffer> idle_;
};

void add_flows(const Array& places, const Array& flows, uint64_t* totals, int64_t size) {
  expect(places.type == Type::Int32 && flows.type == Type::Float64 && flows.length == places.length,
         "a place and a fraction for each row");
  constexpr int64_t kAhead = 32;
  const uint32_t* to = places.data<uint32_t>();
  const double* fractions = flows.data<double>();
  for (int64_t i = 0, last = places.length - 1; i <= last; ++i) {
    __builtin_prefetch(totals + std::min<int64_t>(to[std::min(i + kAhead, last)], size), 1);
    const int64_t place = to[i];
    expect(place < size, "a place among the totals");
    const double fraction = fractions[i] > 0 ? std::min(fractions[i], 1.0) : 0;
    totals[place] += static_cast<int64_t>(fraction * 0x1p62);
  }
}

void add_totals(const Batch& batch, uint64_t* totals, int64_t size) {
  const Array& partial = batch.columns[0];
  expect(partial.type == Type::Int64, "totals");
  for (int64_t i = 0, place = batch.first_row % size; i < partial.length; ++i) {
    totals[place] += partial.data<uint64_t>()[i];
    if (++place == size) place = 0;
  }
}

}  // namespace

Outcome inflow_sink(Pipeline& pipeline, const Spec& sink) {
  const int64_t size = sink["size"].count();
  expect(size > 0 && pipeline.outputs() > 0 && pipeline.outputs() <= 2, "flows, and their places");
  check_addressable(size);
  pages::check_room(8.0 * size, "a total for each node");
  // A thread is worth a ledger of its own only if it has more rows than that to add.
  Context context = pipeline.context();
  context.threads =
      std::clamp<int64_t>(pipeline.morsels() * context.chunk_rows / size, 1, context.threads);
  Ledgers ledgers(size);
  parallel_for(context, pipeline.morsels(), [&](int64_t morsel) {
    const Batch batch = pipeline.run(morsel);
    Buffer ledger = ledgers.borrow();
    if (batch.columns.size() == 1)
      add_totals(batch, ledger.as<uint64_t>(), size);
    else
      add_flows(batch.columns[0], batch.columns[1], ledger.as<uint64_t>(), size);
    ledgers.give_back(std::move(ledger));
  });
  return Table{size, {chunked(ledgers.sum(pipeline.context()), 1, pipeline.context())}}.outcome();
}

Outcome regions_sink(Pipeline& pipeline, const Spec&) {
  expect(pipeline.outputs() == 1, "one column of shapes");
  const Array shapes = collect_contiguous(pipeline)[0];
  return Table{1, {geo::Regions::build(shapes, pipeline.context())}}.outcome();
}

Outcome triangle_sink(Pipeline& pipeline, const Spec&) {
  const Context& context = pipeline.context();
  std::vector<int64_t> widths;
  int64_t side = 0;
  for (size_t i = 0; i < pipeline.outputs(); ++i) side += widths.emplace_back(pipeline.width(i));
  expect(side > 0, "a column");
  check_addressable(side);
  pages::check_room(8.0 * side * side, "a triangle of so many columns");

  // The tree is a binary counter of morsels, so its shape does not depend on the size of a wave.
  std::vector<Triangle> open;
  const auto merge_last = [&] {
    context.check_cancelled();
    open[open.size() - 2].absorb(open.back());
    open.pop_back();
  };
  const int64_t wave = context.threads * std::clamp<int64_t>((1 << 16) / (side * side), 1, 16);
  for (int64_t first = 0; first < pipeline.morsels(); first += wave) {
    std::vector<std::optional<Triangle>> leaves(std::min(wave, pipeline.morsels() - first));
    parallel_for(context, leaves.size(), [&](int64_t i) {
      const Batch batch = pipeline.run(first + i);
      leaves[i].emplace(side).absorb(batch.columns, widths);
    });
    for (size_t i = 0; i < leaves.size(); ++i) {
      open.push_back(std::move(*leaves[i]));
      for (int64_t done = first + i + 1; done % 2 == 0; done /= 2) merge_last();
    }
  }
  while (open.size() > 1) merge_last();
  return Table{side, {Column(open[0].cells(), side)}}.outcome();
}

}  // namespace sunbear
