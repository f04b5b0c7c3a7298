#include "stage/sinks/graph.h"

#include <mutex>

#include "core/pages.h"
#include "core/parallel.h"
#include "kernels/concat.h"
#include "kernels/gather.h"
#include "kernels/shared_cell.h"

namespace sunbear {
namespace {

/// Ways to fold integers, in which no order can show. `kBlank` is each byte of a fold of none.
struct Sum {
  static constexpr uint8_t kBlank = 0;
  static void fold(uint64_t& total, uint64_t value) { total += value; }
};

struct Least {
  static constexpr uint8_t kBlank = 0xff;
  static void fold(uint64_t& total, uint64_t value) { total = std::min(total, value); }
};

/// Arrays with a total for each node, of which each running task borrows one.
template <class Way>
class Ledgers {
 public:
  explicit Ledgers(int64_t size) : size_(size) {}

  Buffer borrow() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) return Buffer::filled(size_ * sizeof(uint64_t), Way::kBlank);
    Buffer ledger = std::move(idle_.back());
    idle_.pop_back();
    return ledger;
  }

  void give_back(Buffer ledger) {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(ledger));
  }

  Array merged(const Context& context) {
    const Array totals{.type = Type::Int64, .length = size_, .values = borrow()};
    parallel_ranges(context, size_, context.chunk_rows, [&](int64_t begin, int64_t end) {
      uint64_t* out = totals.data<uint64_t>();
      for (const Buffer& ledger : idle_) {
        const uint64_t* in = ledger.as<uint64_t>();
        for (int64_t i = begin; i < end; ++i) Way::fold(out[i], in[i]);
      }
    });
    return totals;
  }

 private:
  int64_t size_;
  std::mutex mutex_;
  std::vector<Buffer> idle_;
};

/// Folds in earlier results of the same sink, which lie one below another.
template <class Way>
void add_partials(const Batch& batch, uint64_t* totals, int64_t size) {
  const Array& partial = batch.columns[0];
  expect(partial.type == Type::Int64, "totals");
  for (int64_t i = 0, place = batch.first_row % size; i < partial.length; ++i) {
    Way::fold(totals[place], partial.data<uint64_t>()[i]);
    if (++place == size) place = 0;
  }
}

using AddEdges = void (*)(std::span<const Array> columns, uint64_t* totals, int64_t size);

template <class Way>
Outcome totals_by_node(Pipeline& pipeline, const Spec& sink, AddEdges add_edges) {
  const int64_t size = sink["size"].count();
  expect(size > 0 && (pipeline.outputs() == 1 || pipeline.outputs() >= 3), "edges, or totals");
  check_addressable(size);
  pages::check_room(8.0 * size, "a total for each node");
  // A thread is worth a ledger of its own only if it has more rows than that to add.
  Context context = pipeline.context();
  context.threads =
      std::clamp<int64_t>(pipeline.morsels() * context.chunk_rows / size, 1, context.threads);
  Ledgers<Way> ledgers(size);
  parallel_for(context, pipeline.morsels(), [&](int64_t morsel) {
    const Batch batch = pipeline.run(morsel);
    Buffer ledger = ledgers.borrow();
    if (batch.columns.size() == 1)
      add_partials<Way>(batch, ledger.as<uint64_t>(), size);
    else if (batch.columns[0].length > 0)
      add_edges(batch.columns, ledger.as<uint64_t>(), size);
    ledgers.give_back(std::move(ledger));
  });
  const Array totals = ledgers.merged(pipeline.context());
  return Table{size, {chunked(totals, 1, pipeline.context())}}.outcome();
}

/// Calls `visit(edge, from, to)`, having prefetched the cells that it will need at both ends. The
/// cache misses are all the cost, and in one loop those of the two ends overlap.
template <class T, class Visit>
void each_edge(std::span<const Array> columns, const T* at_sources, const uint64_t* at_targets,
               uint32_t size, Visit visit) {
  constexpr int64_t kAhead = 128;
  const int64_t count = columns[0].length;
  for (const Array& end : columns.first(2))
    expect(end.type == Type::Int32 && end.length == count, "two nodes for each edge");
  const uint32_t* sources = columns[0].data<uint32_t>();
  const uint32_t* targets = columns[1].data<uint32_t>();
  for (int64_t edge = 0; edge < count; ++edge) {
    if (edge + kAhead < count) {
      __builtin_prefetch(at_sources + std::min(sources[edge + kAhead], size));
      __builtin_prefetch(at_targets + std::min(targets[edge + kAhead], size), 1);
    }
    const uint32_t from = sources[edge], to = targets[edge];
    expect(from < size && to < size, "nodes among the totals");
    visit(edge, from, to);
  }
}

void add_appearances(std::span<const Array> columns, uint64_t* totals, int64_t size) {
  expect(columns[2].type == Type::Int64 && columns[2].length == columns[0].length,
         "a number for each edge");
  const uint64_t* numbers = columns[2].data<uint64_t>();
  each_edge(columns, totals, totals, size, [=](int64_t edge, uint32_t from, uint32_t to) {
    Least::fold(totals[from], 2 * numbers[edge]);
    Least::fold(totals[to], 2 * numbers[edge] + 1);
  });
}

void add_flows(std::span<const Array> columns, uint64_t* totals, int64_t size) {
  const double* held = shared_doubles(columns[2], size);
  const auto add = [&](auto share_of) {
    each_edge(columns, held, totals, size, [=](int64_t edge, uint32_t from, uint32_t to) {
      const double flow = held[from] * share_of(edge);
      Sum::fold(totals[to], static_cast<int64_t>(std::min(std::max(0.0, flow), 1.0) * 0x1p62));
    });
  };
  if (columns.size() == 3) return add([](int64_t) { return 1.0; });
  expect(columns[3].type == Type::Float64 && columns[3].length == columns[0].length,
         "a share for each edge");
  add([shares = columns[3].data<double>()](int64_t edge) { return shares[edge]; });
}

}  // namespace

Outcome earliest_sink(Pipeline& pipeline, const Spec& sink) {
  return totals_by_node<Least>(pipeline, sink, add_appearances);
}

Outcome inflow_sink(Pipeline& pipeline, const Spec& sink) {
  return totals_by_node<Sum>(pipeline, sink, add_flows);
}

Outcome shared_sink(Pipeline& pipeline, const Spec&) {
  expect(pipeline.outputs() == 1, "one column");
  const Array cells = collect_contiguous(pipeline)[0];
  expect(cells.type == Type::Float64, "floats");
  return Table{1, {shared_cell(cells.values, cells.length)}}.outcome();
}

}  // namespace sunbear
