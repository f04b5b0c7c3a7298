// Filling missing cells from the nearest ones that are present.
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "kernels/concat.h"
#include "kernels/gather.h"
#include "kernels/window/window.h"

namespace sunbear {
namespace {

constexpr int64_t kNone = -1;

/// The last cell that is present, or the first.
int64_t outermost_present(const Array& cells, bool first) {
  if (cells.nulls == cells.length) return kNone;
  int64_t i = first ? 0 : cells.length - 1;
  while (!cells.is_valid(i)) i += first ? 1 : -1;
  return i;
}

/// For each piece, the row of the nearest cell before it (or after it) that is present.
std::vector<int64_t> donors_of(const Column& column, std::span<const RowRange> pieces,
                               bool backward, const Context& context) {
  std::vector<int64_t> donors(pieces.size());
  parallel_for(context, pieces.size(), [&](int64_t p) {
    const int64_t cell = outermost_present(piece_of(column, pieces[p]), backward);
    donors[p] = cell == kNone ? kNone : pieces[p].first + cell;
  });
  int64_t nearest = kNone;
  for (size_t step = 0; step < donors.size(); ++step) {
    const int64_t own = std::exchange(donors[backward ? donors.size() - 1 - step : step], nearest);
    if (own != kNone) nearest = own;
  }
  return donors;
}

struct Point {
  double x;
  double y;
};

/// On the line between two points; or, if one has no `y`, level with the other.
double on_line(Point left, Point right, double x) {
  const double y = (right.y - left.y) / (right.x - left.x) * (x - left.x) + left.y;
  return !std::isnan(y) ? y : std::isnan(left.y) ? right.y : left.y;
}

}  // namespace

Column window_fill(const WindowCall& call) {
  const Column& column = call.arguments[0];
  if (column.nulls() == 0) return column;
  const bool backward = call.options["backward"].flag();
  const int64_t limit = call.options["limit"].integer_or(std::numeric_limits<int64_t>::max());
  const auto pieces = call.pieces();
  const auto donors = donors_of(column, pieces, backward, call.context);

  return map_pieces(column.type(), pieces.size(), call.context, [&](int64_t p) {
    const auto [first, count] = pieces[p];
    const Array cells = piece_of(column, pieces[p]);
    if (cells.nulls == 0) return cells;
    // A cell that is not filled is taken from itself. The donor from outside is put at `count`.
    const Array sources = Array::of<Position>(count);
    bool borrows = false;
    call.segments.for_each(pieces[p], [&](Segment segment, Segment part) {
      Position* out = sources.data<Position>();
      int64_t donor = donors[p] - first;
      bool found = donors[p] != kNone && donor >= segment.begin && donor < segment.end;
      for (int64_t step = part.begin; step < part.end; ++step) {
        const int64_t i = backward ? part.begin + part.end - 1 - step : step;
        const bool present = cells.is_valid(i);
        donor = present ? i : donor;
        found |= present;
        const int64_t source = found && std::abs(i - donor) <= limit ? donor : i;
        const bool outside = source < 0 || source >= count;
        borrows |= outside;
        out[i] = outside ? count : source;
      }
    });
    if (!borrows) return take(cells, positions_in(sources));
    const Array parts[] = {cells, piece_of(column, {donors[p], 1})};
    return take(concat(column.type(), parts, call.context.serial()), positions_in(sources));
  });
}

Column window_interpolate(const WindowCall& call) {
  call.expect_numbers(call.arguments.size());
  const Column& column = call.arguments[0];
  if (column.nulls() == 0) return column;
  const bool spaced = call.arguments.size() > 1;
  const auto pieces = call.pieces();
  const auto before = donors_of(column, pieces, false, call.context);
  const auto after = donors_of(column, pieces, true, call.context);

  return map_pieces(Type::Float64, pieces.size(), call.context, [&](int64_t p) {
    const auto [first, count] = pieces[p];
    const Array ys = piece_of(column, pieces[p]);
    if (ys.nulls == 0) return ys;
    const Array xs = piece_of(call.arguments.back(), pieces[p]);
    const auto point = [&](int64_t i) {
      return Point{spaced ? xs.at<double>(i) : first + i, ys.at<double>(i)};
    };
    const auto borrowed = [&](int64_t row, Segment segment) {
      if (row == kNone || row < first + segment.begin || row >= first + segment.end)
        return Point{0, std::numeric_limits<double>::quiet_NaN()};
      const auto cell = [&](const Column& of) { return piece_of(of, {row, 1}).at<double>(0); };
      return Point{spaced ? cell(call.arguments.back()) : row, cell(column)};
    };

    const Array result = Array::of<double>(count);
    double* out = result.data<double>();
    std::copy_n(ys.data<double>(), count, out);
    call.segments.for_each(pieces[p], [&](Segment segment, Segment part) {
      for (int64_t i = part.begin; i < part.end; ++i) {
        if (!std::isnan(out[i])) continue;
        int64_t end = i + 1;
        while (end < part.end && std::isnan(out[end])) ++end;
        const Point left = i > part.begin ? point(i - 1) : borrowed(before[p], segment);
        const Point right = end < part.end ? point(end) : borrowed(after[p], segment);
        for (; i < end; ++i) out[i] = on_line(left, right, point(i).x);
      }
    });
    return result;
  });
}

}  // namespace sunbear
