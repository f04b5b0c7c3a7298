// Each aggregate does what its namesake in native/kernels/aggregates does.
#include <optional>

#include "cuda/aggregates.h"
#include "cuda/algorithms.h"
#include "cuda/key_table.h"
#include "cuda/moves.h"
#include "cuda/sums.h"

namespace sunbear::gpu {
namespace {

/// The states of some aggregates, and the number of cells in each, which they share.
struct Grouping : States {
  std::optional<Vector<uint64_t>> sizes;
};

Vector<uint64_t> sizes_of(Grouping& grouping) {
  if (grouping.sizes) return *grouping.sizes;
  if (grouping.count == 1)
    return Vector<uint64_t>(std::vector{static_cast<uint64_t>(grouping.cells)});
  const auto add = [] ON_DEVICE(const Tally& sizes, int64_t i) { atomic_add(sizes.of(i), 1); };
  return grouping.sizes.emplace(tally(grouping, 1, Fold::Sum, add));
}

/// Most cells are present, so it counts the others.
Vector<uint64_t> counts_of(const Column& column, Grouping& grouping) {
  const Vector<uint64_t> sizes = sizes_of(grouping);
  if (!column.may_miss()) return sizes;
  const Cells cells = column.cells();
  const auto add = [=] ON_DEVICE(const Tally& absent, int64_t i) {
    if (!cells[i].present) atomic_add(absent.of(i), 1);
  };
  const Vector<uint64_t> counts = tally(grouping, 1, Fold::Sum, add);
  const auto size = sizes.span(), out = counts.span();
  launch(grouping.count, [=] ON_DEVICE(int64_t state) { out[state] = size[state] - out[state]; });
  return counts;
}

Column count(const Column& column, Grouping& grouping, const Spec&) {
  return {{Type::Int64, grouping.count}, counts_of(column, grouping).as<uint8_t>()};
}

enum class Reading { Sum, Residue, Mean };

Column read_sums(const Column& column, Grouping& grouping, Reading reading) {
  const Vector<Compensated> sums = float_sums(column, grouping);
  const auto counts = reading == Reading::Mean ? counts_of(column, grouping) : Vector<uint64_t>();
  const Column result = Column::allocate(Type::Float64, grouping.count);
  const auto total = sums.span();
  const auto cells = counts.span();
  const Cells out = result.cells();
  const Alarm undefined = alarm();
  launch(result.length, [=] ON_DEVICE(int64_t state) {
    const double value =
        reading == Reading::Residue ? total[state].residue() : total[state].value();
    // Infinities that cancel would look like a chunk with no cells.
    if (reading == Reading::Residue && total[state].sum != total[state].sum) undefined.raise();
    out.set(state, Cell::of_float(reading == Reading::Mean ? value / cells[state] : value));
  });
  return result;
}

Column sum(const Column& column, Grouping& grouping, const Spec&) {
  return is_float(column.type) ? read_sums(column, grouping, Reading::Sum)
                               : integer_sums(column, grouping);
}

/// What a sum rounds away, so that the sums of chunks can be added with no loss.
Column residue(const Column& column, Grouping& grouping, const Spec&) {
  return read_sums(column, grouping, Reading::Residue);
}

Column mean(const Column& column, Grouping& grouping, const Spec&) {
  return read_sums(column, grouping, Reading::Mean);
}

/// Two passes: the mean, and then the squares of the distances from it.
Column variance(const Column& column, Grouping& grouping, const Spec& call) {
  const double ddof = call["ddof"].number();
  const Vector<uint64_t> counts = counts_of(column, grouping);
  const Vector<Compensated> means = float_sums(column, grouping);
  const auto cells_in = counts.span();
  const auto centre = means.span();
  launch(grouping.count, [=] ON_DEVICE(int64_t state) {
    const Compensated total = centre[state];
    const double n = static_cast<double>(cells_in[state]), rough = total.value() / n;
    centre[state] = {rough, (fma(-rough, n, total.value()) + total.residue()) / n};
  });

  const Column squares = Column::allocate(Type::Float64, column.length);
  const Cells in = column.cells(), square = squares.cells();
  const auto ids = grouping.ids.span();
  launch(column.length, [=] ON_DEVICE(int64_t i) {
    const Compensated from = centre[ids.empty() ? 0 : ids[i]];
    const double distance = in[i].to_real(in.type) - from.sum - from.error;
    square.set(i, Cell::of_float(distance * distance));
  });

  const Column result = read_sums(squares, grouping, Reading::Sum);
  const Cells out = result.cells();
  launch(result.length, [=] ON_DEVICE(int64_t state) {
    const double n = static_cast<double>(cells_in[state]);
    const bool defined = n > ddof && fabs(centre[state].sum) < HUGE_VAL;
    out.set(state, defined ? Cell::of_float(out[state].real() / (n - ddof)) : Cell::missing());
  });
  return result;
}

Column extreme(const Column& column, Grouping& grouping, const Spec& call) {
  const uint64_t flip = call["fn"].text() == "max" ? UINT64_MAX : 0;
  const Cells cells = column.cells();
  const auto lower = [=] ON_DEVICE(const Tally& least, int64_t i) {
    const Cell cell = cells[i];
    if (cell.present) atomic_min(least.of(i), cell.rank(cells.type) ^ flip);
  };
  const Vector<uint64_t> ranks = tally(grouping, 1, Fold::Min, lower);
  // Only a 64-bit integer can have the rank that an empty state is left with.
  const bool ambiguous = column.type == Type::Int64 || column.type == Type::UInt64;
  const auto counts = ambiguous ? counts_of(column, grouping) : Vector<uint64_t>();
  const Column result = column.like(grouping.count, true);
  const auto rank = ranks.span(), cells_in = counts.span();
  const Cells out = result.cells();
  launch(result.length, [=] ON_DEVICE(int64_t state) {
    const bool seen = ambiguous ? cells_in[state] > 0 : rank[state] != UINT64_MAX;
    out.set(state, seen ? Cell::of_rank(rank[state] ^ flip, out.type) : Cell::missing());
  });
  return result;
}

Column first_or_last(const Column& column, Grouping& grouping, const Spec& call) {
  const uint64_t flip = call["fn"].text() == "last" ? kMostCells : 0;
  const Cells cells = column.cells();
  const auto lower = [=] ON_DEVICE(const Tally& least, int64_t i) {
    if (cells[i].present) atomic_min(least.of(i), static_cast<uint64_t>(i) ^ flip);
  };
  const Vector<uint64_t> places = tally(grouping, 1, Fold::Min, lower);
  const Column result = column.like(grouping.count, true);
  const auto place = places.span();
  const Cells out = result.cells();
  launch(result.length, [=] ON_DEVICE(int64_t state) {
    out.set(state, place[state] == UINT64_MAX ? Cell::missing() : cells[place[state] ^ flip]);
  });
  return result;
}

/// NumPy's interpolation, except that an infinite end prevails.
ON_DEVICE double between(double low, double high, double fraction) {
  if (fraction == 0 || low == high) return low + 0.0;
  if (fraction == 0.5) return fabs(low + high) < HUGE_VAL ? (low + high) / 2 : low / 2 + high / 2;
  const double gap = high - low;
  if (fabs(gap) == HUGE_VAL) return low * (1 - fraction) + high * fraction;
  return fraction < 0.5 ? low + gap * fraction : high - gap * (1 - fraction);
}

Column quantile(const Column& column, Grouping& grouping, const Spec& call) {
  require(call["interpolation"].text() == "linear" && !call["keepsType"].flag());
  const double q = call["q"].number();
  expect(q >= 0 && q <= 1, "a quantile from 0 to 1");
  std::vector<Column> keys{column};
  if (grouping.ids.size() > 0) keys.insert(keys.begin(), Column::of(grouping.ids));
  const Vector<int32_t> sorted = sort_rows(keys);
  const Vector<uint64_t> counts = counts_of(column, grouping), sizes = sizes_of(grouping);
  const Vector<int64_t> starts(grouping.count);
  const auto start = starts.span();
  const auto size = sizes.span(), cells_in = counts.span();
  launch(grouping.count, [=] ON_DEVICE(int64_t state) { start[state] = size[state]; });
  sum_before(starts);

  const Column result = Column::allocate(Type::Float64, grouping.count);
  const Cells in = column.cells(), out = result.cells();
  const auto order = sorted.span();
  launch(result.length, [=] ON_DEVICE(int64_t state) {
    if (cells_in[state] == 0) return out.set(state, Cell::missing());
    const double place = q * static_cast<double>(cells_in[state] - 1), rank = floor(place);
    const int64_t at = start[state] + static_cast<int64_t>(rank);
    const double low = in[order[at]].to_real(in.type);
    const double high = in[order[at + (place > rank)]].to_real(in.type);
    out.set(state, Cell::of_float(between(low, high, place - rank)));
  });
  return result;
}

const struct {
  std::string_view name;
  Column (*compute)(const Column&, Grouping&, const Spec&);
  bool takes_text;
} kAggregates[] = {
    {"count", count, true},
    {"first", first_or_last, true},
    {"last", first_or_last, true},
    {"max", extreme},
    {"mean", mean},
    {"min", extreme},
    {"quantile", quantile},
    {"residue", residue},
    {"sum", sum},
    {"var", variance},
};

/// A group of a wide aggregate has a state for each column. A cell goes to its own column's, or if
/// there are `columns`, to that which they name.
Grouping widened(const Grouping& groups, int64_t width, const Column* columns) {
  const int64_t cells = columns ? groups.cells : groups.cells * width;
  if (width > kMostCells || groups.count * width > kMostCells) throw Full{};
  const Vector<int32_t> states(cells);
  const auto group = groups.ids.span(), out = states.span();
  const bool spread = columns != nullptr;
  const Cells named = spread ? columns->cells() : Cells{};
  const Alarm astray = alarm();
  launch(cells, [=] ON_DEVICE(int64_t i) {
    const Cell column = spread ? named[i] : Cell::of_integer(i % width);
    const bool known = column.present && column.bits < static_cast<uint64_t>(width);
    if (!known) astray.raise();
    const int64_t first = group.empty() ? 0 : group[spread ? i : i / width] * width;
    out[i] = static_cast<int32_t>(first + (known ? column.integer() : 0));
  });
  return {{states, groups.count * width, cells}};
}

}  // namespace

std::vector<Column> aggregate(const Spec& sink, Columns outputs, int64_t& rows) {
  const auto output = [&](const Spec& place) -> const Column& {
    expect(place.count() < std::ssize(outputs), "an output");
    return outputs[place.count()];
  };
  expect(sink["keys"].count() <= std::ssize(outputs), "keys among the outputs");
  const Columns keys = outputs.first(sink["keys"].count());
  std::vector<Column> results;
  Grouping grouping{{{}, 1, rows}};
  if (!keys.empty()) {
    expect(keys[0].length == rows, "single columns");
    const Groups groups = group_rows(keys);
    grouping = {{groups.ids, groups.count(), rows}};
    for (const Column& key : keys) results.push_back(gather(key, Column::of(groups.first_rows)));
  }

  for (const Spec& call : sink["aggregates"].list()) {
    const auto& entry = call["fn"].choose(kAggregates);
    expect(call["args"].list().size() == 1, "the aggregate's arguments");
    const Column& column = output(call["args"].list()[0]);
    require(column.type != Type::Text || entry.takes_text);
    const Spec& spread = call["spread"];
    const Column* by = spread.is_null() ? nullptr : &output(spread["by"]);
    const int64_t width = by ? spread["width"].count() : column.width;
    expect(width > 0 && (!by || (column.width == 1 && by->width == 1)), "single columns to spread");
    std::optional<Grouping> wide;
    if (by || width > 1) wide = widened(grouping, width, by);
    results.push_back(entry.compute(column, wide ? *wide : grouping, call).with_width(width));
  }
  rows = grouping.count;
  return results;
}

}  // namespace sunbear::gpu
