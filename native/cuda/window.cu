// Each function does what its namesake in native/kernels/window does. Partitions are first sorted
// together, so that all see them as segments of one column.
#include "cuda/algorithms.h"
#include "cuda/moves.h"
#include "cuda/scan.h"
#include "cuda/sums.h"
#include "cuda/window.h"

namespace sunbear::gpu {
namespace {

struct Segments {
  /// Each row's partition, and where each partition begins and ends. Empty if there is one.
  Span<uint32_t> ids;
  Span<int32_t> bounds;
  int64_t rows;

  ON_DEVICE int64_t begin(int64_t row) const { return ids.empty() ? 0 : bounds[2L * ids[row]]; }
  ON_DEVICE int64_t end(int64_t row) const {
    return ids.empty() ? rows : bounds[2L * ids[row] + 1];
  }
};

struct FloatSum {
  Compensated total;
  double count = 0;

  ON_DEVICE static FloatSum of(double x, bool counts) {
    FloatSum one;
    one.total.sum = counts ? x : 0;
    one.count = counts;
    return one;
  }

  ON_DEVICE void merge(const FloatSum& later) {
    total.add(later.total.sum);
    total.error += later.total.error;
    count += later.count;
  }

  ON_DEVICE double value() const { return total.value(); }

  /// Rounded once, so that a constant's mean is that constant.
  ON_DEVICE double mean() const {
    const double rough = total.sum / count;
    const double refined = rough + (fma(-rough, count, total.sum) + total.error) / count;
    return refined == refined ? refined : rough;
  }
};

struct RunningFloats {
  using State = FloatSum;
  Cells in, out;
  Segments segments;

  ON_DEVICE Run<State> read(int64_t i) const {
    return {State::of(in[i].real(), in[i].present), i == segments.begin(i)};
  }
  ON_DEVICE void write(int64_t i, const State& total) const {
    out.set(i, in[i].present ? Cell::of_float(total.value()) : Cell::missing());
  }
};

/// The sums wrap. The first that does not fit is still one addition away from a true one.
struct RunningIntegers {
  struct State {
    uint64_t total = 0;
    ON_DEVICE void merge(const State& later) { total += later.total; }
  };
  Cells in, out;
  Segments segments;
  Alarm overflow;

  ON_DEVICE Run<State> read(int64_t i) const {
    return {{in[i].present ? in[i].bits : 0}, i == segments.begin(i)};
  }
  ON_DEVICE void write(int64_t i, const State& state) const {
    const Cell cell = in[i];
    const uint64_t sum = state.total, before = sum - cell.bits;
    const bool wrapped =
        is_unsigned(in.type) ? sum < before : ((before ^ sum) & (cell.bits ^ sum) & kSign) != 0;
    if (cell.present && wrapped) overflow.raise();
    out.set(i, {sum, cell.present});
  }
};

struct RunningExtremes {
  struct State {
    uint64_t rank = UINT64_MAX;
    ON_DEVICE void merge(const State& later) { rank = later.rank < rank ? later.rank : rank; }
  };
  Cells in, out;
  Segments segments;
  uint64_t flip;

  ON_DEVICE Run<State> read(int64_t i) const {
    return {{in[i].present ? in[i].rank(in.type) ^ flip : UINT64_MAX}, i == segments.begin(i)};
  }
  ON_DEVICE void write(int64_t i, const State& state) const {
    out.set(i, in[i].present ? Cell::of_rank(state.rank ^ flip, in.type) : Cell::missing());
  }
};

Column cumulative(const Column& column, Segments segments, const Spec& sink) {
  const std::string& aggregate = sink["aggregate"].text();
  require(is_number(column.type) && column.cell_bytes() == 8 && aggregate != "prod");
  const Column result = column.like(column.length);
  const Cells in = column.cells(), out = result.cells();
  if (aggregate != "sum")
    scan(column.length, RunningExtremes{in, out, segments, aggregate == "max" ? UINT64_MAX : 0});
  else if (is_float(column.type))
    scan(column.length, RunningFloats{in, out, segments});
  else
    scan(column.length, RunningIntegers{in, out, segments, alarm()});
  return result;
}

/// Each segment is cut into blocks of a window's width. These are the sums from each row back to
/// its block's start, or if `backward`, on to its end. An infinity counts as missing.
struct BlockSums {
  using State = FloatSum;
  Cells in;
  Span<FloatSum> out;
  Segments segments;
  uint32_t width;
  bool backward;

  ON_DEVICE int64_t row_of(int64_t i) const { return backward ? segments.rows - 1 - i : i; }

  ON_DEVICE Run<State> read(int64_t i) const {
    const int64_t row = row_of(i), edge = row + backward;
    const double x = in[row].real();
    const bool restarts =
        static_cast<uint32_t>(edge - segments.begin(row)) % width == 0 || edge == segments.end(row);
    return {State::of(x, fabs(x) < HUGE_VAL), restarts};
  }
  ON_DEVICE void write(int64_t i, const State& total) const { out[row_of(i)] = total; }
};

ON_DEVICE int64_t clamped(int64_t x, int64_t low, int64_t high) {
  return x < low ? low : x > high ? high : x;
}

/// A window is the end of one block and the start of the next. Nothing is ever subtracted, so a
/// value that has left a window leaves no trace in its rounding.
Column rolling(const Column& column, Segments segments, const Spec& sink) {
  const bool averages = sink["statistic"].text() == "mean";
  require(column.type == Type::Float64 && (averages || sink["statistic"].text() == "sum"));
  const int64_t rows = column.length;
  const int64_t from = std::clamp(sink["from"].integer(), -rows, rows);
  const int64_t to = std::clamp(sink["to"].integer(), -rows, rows);
  const double fewest = sink["minPeriods"].count();
  const auto width = static_cast<uint32_t>(std::clamp<int64_t>(to - from, 1, rows));
  const Vector<FloatSum> heads(rows), tails(rows);
  const auto head = heads.span(), tail = tails.span();
  scan(rows, BlockSums{column.cells(), head, segments, width, false});
  scan(rows, BlockSums{column.cells(), tail, segments, width, true});

  const Column result = column.like(rows);
  const Cells out = result.cells();
  launch(rows, [=] ON_DEVICE(int64_t row) {
    const int64_t origin = segments.begin(row), limit = segments.end(row);
    const int64_t begin = clamped(row + from, origin, limit), end = clamped(row + to, begin, limit);
    FloatSum total;
    if (begin < end) {
      const uint32_t into = static_cast<uint32_t>(begin - origin) % width;
      // One that is cut short starts where its segment does, or ends there.
      if (into > 0) total = tail[begin];
      if (into == 0 || end - begin > width - into) total.merge(head[end - 1]);
    }
    const double value = averages ? total.mean() : total.value();
    out.set(row, total.count >= fewest ? Cell::of_float(value) : Cell::missing());
  });
  return result;
}

Column shift(const Column& column, Segments segments, const Spec& sink) {
  const int64_t periods = sink["periods"].integer();
  const Column result = column.like(column.length, true);
  const Cells in = column.cells(), out = result.cells();
  launch(column.length, [=] ON_DEVICE(int64_t row) {
    const int64_t from = row - periods;
    out.set(row,
            from >= segments.begin(row) && from < segments.end(row) ? in[from] : Cell::missing());
  });
  return result;
}

Column position(const Column& column, Segments segments, const Spec& sink) {
  const bool backward = sink["backward"].flag();
  const Column result = Column::allocate(Type::Int64, column.length);
  const Cells out = result.cells();
  launch(column.length, [=] ON_DEVICE(int64_t row) {
    out.set(row,
            Cell::of_integer(backward ? segments.end(row) - 1 - row : row - segments.begin(row)));
  });
  return result;
}

const struct {
  std::string_view name;
  Column (*run)(const Column&, Segments, const Spec&);
} kFunctions[] = {
    {"cumulative", cumulative}, {"position", position}, {"rolling", rolling}, {"shift", shift}};

}  // namespace

Column window(const Spec& sink, Columns arguments) {
  const bool partitioned = sink["partitioned"].flag();
  require(!sink["across"].flag() && arguments.size() == 1u + partitioned);
  const Column& column = arguments[0];
  require(column.width == 1);
  const int64_t rows = column.length;
  const auto run = sink["fn"].choose(kFunctions).run;
  if (rows == 0) return Column::allocate({sink["type"].type(), 0, 1, false, column.entries});
  if (!partitioned) return run(column, {{}, {}, rows}, sink);

  expect(arguments[1].type == Type::Int32 && arguments[1].width == 1, "a partition for each row");
  const Cells partitions = arguments[1].cells();
  const Vector<uint32_t> ids(rows);
  const auto id = ids.span();
  const Alarm astray = alarm();
  launch(rows, [=] ON_DEVICE(int64_t row) {
    const Cell cell = partitions[row];
    const bool known = cell.present && cell.bits < static_cast<uint64_t>(rows);
    if (!known) astray.raise();
    id[row] = known ? static_cast<uint32_t>(cell.bits) : 0;
  });
  const Vector<int32_t> order = row_numbers(rows);
  sort_by(ids, order);
  const Vector<int32_t> bounds = run_bounds(ids);

  const Column arranged = run(gather(column, Column::of(order)), {id, bounds.span(), rows}, sink);
  const Column result = arranged.like(rows);
  const Cells in = arranged.cells(), out = result.cells();
  const auto origin = order.span();
  launch(rows, [=] ON_DEVICE(int64_t i) { out.set(origin[i], in[i]); });
  return result;
}

}  // namespace sunbear::gpu
