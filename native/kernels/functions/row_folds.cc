#include <limits>

#include "kernels/aggregates/compensated.h"
#include "kernels/functions/blocks.h"
#include "kernels/functions/cast.h"
#include "simd/vectors.h"

namespace sunbear {
namespace {

// A fold is the state of one vector `V` of rows. `finish` writes their results, and flags in
// `failed` those that it could not compute.

template <class V>
struct FloatSum {
  V sum{};
  V error{};

  void add(const V& x) {
    const V term = x == x ? x : V{};
    add_exactly(sum, error, term);
  }
  void finish(V& result, V&) const { result = sum - sum == 0 ? sum + error : sum; }
};

template <class V>
struct FloatMean : FloatSum<V> {
  V count{};

  void add(const V& x) {
    FloatSum<V>::add(x);
    count += x == x ? V{} + 1 : V{};
  }
  void finish(V& result, V& failed) const {
    FloatSum<V>::finish(result, failed);
    result /= count;
  }
};

template <class V>
struct IntegerSum {
  V sum{};
  V overflowed{};

  void add(const V& x) {
    typedef uint64_t Wrapping __attribute__((vector_size(sizeof(V))));
    const V total = V(Wrapping(sum) + Wrapping(x));
    overflowed |= (sum ^ total) & (x ^ total);
    sum = total;
  }
  void finish(V& result, V& failed) const {
    result = sum;
    failed = overflowed >> 63;
  }
};

template <class V, bool kLeast>
struct Extreme {
  using Limits = std::numeric_limits<std::decay_t<decltype(V{}[0])>>;
  V best = V{} + (Limits::has_quiet_NaN ? Limits::quiet_NaN()
                  : kLeast              ? Limits::max()
                                        : Limits::min());

  void add(const V& x) {
    best = best == best ? best : x;
    best = (kLeast ? x < best : x > best) ? x : best;
  }
  void finish(V& result, V&) const { result = best; }
};

template <class V>
using Least = Extreme<V, true>;
template <class V>
using Greatest = Extreme<V, false>;

/// Columns that are read in one pass: enough streams to keep the memory bus busy.
constexpr size_t kStreams = 8;
/// Rows to prefetch: the processor does not follow streams that one instruction reads in turn.
constexpr int64_t kAhead = 128;
/// Columns of a block that are turned into vectors at a time.
constexpr int64_t kStrip = 64;
/// Rows whose states stay in the first-level cache.
constexpr int64_t kTile = 1024;

template <class T, template <class> class Fold>
std::optional<Array> fold(Arguments in, const Blocks& blocks) {
  std::vector<const T*> cells;
  for (const Array& array : in) cells.push_back(array.data<T>());
  Array result = Array::of<T>(blocks.rows);
  const bool exact =
      simd::vectorized([cells = cells.data(), widths = blocks.widths.data(), runs = in.size(),
                        rows = blocks.rows, out = result.data<T>()]<class Tag>(Tag) {
        using V = typename simd::Register<T, Tag>::Vector;
        constexpr int kLanes = simd::Register<T, Tag>::kLanes;
        bool exact = true;
        for (int64_t first = 0; first < rows; first += kTile) {
          const int64_t count = std::min(kTile, rows - first);
          Fold<V> states[kTile / kLanes];
          const auto each_state = [&](auto update) {
            for (int64_t i = 0; i < count; i += kLanes) {
              Fold<V> state = states[i / kLanes];
              update(state, first + i);
              states[i / kLanes] = state;
            }
          };
          // The last vector may reach into a buffer's padding.
          const auto add_column = [&](Fold<V>& state, const T* column) {
            V x;
            std::memcpy(&x, column, sizeof x);
            state.add(x);
          };
          for (size_t run = 0; run < runs;) {
            const int64_t width = widths[run];
            if (width > 1) {
              each_state([&, block = cells[run++]](Fold<V>& state, int64_t row) {
                for (int64_t j = 0; j < width; j += kStrip) {
                  const int64_t columns = std::min(kStrip, width - j);
                  T strip[kStrip][kLanes];
                  for (int lane = 0; lane < kLanes; ++lane) {
                    const T* line = block + std::min(row + lane, rows - 1) * width + j;
                    for (int64_t c = 0; c < columns; ++c) strip[c][lane] = line[c];
                  }
                  for (int64_t c = 0; c < columns; ++c) add_column(state, strip[c]);
                }
              });
              continue;
            }
            const size_t begin = run;
            while (run < runs && run < begin + kStreams && widths[run] == 1) ++run;
            each_state([&, end = run](Fold<V>& state, int64_t row) {
              const int64_t ahead = std::min(row + kAhead, rows);
              for (size_t c = begin; c < end; ++c) {
                __builtin_prefetch(cells[c] + ahead);
                add_column(state, cells[c] + row);
              }
            });
          }
          for (int64_t i = 0; i < count; i += kLanes) {
            V results;
            V failed{};
            states[i / kLanes].finish(results, failed);
            std::memcpy(out + first + i, &results, sizeof results);
            for (int lane = 0; lane < kLanes; ++lane)
              exact &= failed[lane] == 0 || i + lane >= count;
          }
        }
        return exact;
      });
  return exact ? std::optional(result) : std::nullopt;
}

constexpr struct {
  std::string_view name;
  Type type;
  std::optional<Array> (*kernel)(Arguments, const Blocks&);
} kFolds[] = {
    {"sum", Type::Float64, fold<double, FloatSum>},
    {"mean", Type::Float64, fold<double, FloatMean>},
    {"min", Type::Float64, fold<double, Least>},
    {"max", Type::Float64, fold<double, Greatest>},
    {"sum", Type::Int64, fold<int64_t, IntegerSum>},
    {"min", Type::Int64, fold<int64_t, Least>},
    {"max", Type::Int64, fold<int64_t, Greatest>},
};

}  // namespace

std::optional<Array> fold_rows(std::string_view aggregate, Arguments in, const Blocks& blocks) {
  const Type type = in[0].type;
  const auto has_gaps = [](const Array& cells) { return static_cast<bool>(cells.validity); };
  if (type != Type::Float64 && std::ranges::any_of(in, has_gaps)) return {};
  for (const auto& entry : kFolds) {
    if (entry.name != aggregate) continue;
    if (entry.type == type) return entry.kernel(in, blocks);
    if (entry.type != Type::Int64 || type != Type::Int32) continue;
    std::vector<Array> wide;
    for (const Array& cells : in) wide.push_back(cast(cells, Type::Int64));
    const std::optional<Array> result = entry.kernel(wide, blocks);
    return result && aggregate != "sum" ? cast(*result, type) : result;
  }
  return {};
}

}  // namespace sunbear
