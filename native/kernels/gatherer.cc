#include "kernels/gatherer.h"

#include <bit>
#include <numeric>

#include "kernels/concat.h"
#include "kernels/far_reads.h"
#include "kernels/gather.h"
#include "kernels/keys/groups.h"

namespace sunbear {
namespace {

/// Fetching one row from its chunk costs about as much as copying this many.
constexpr int64_t kSparse = 32;

/// Slower for each row than a gather from one array, but with no copy to make first.
Array gather_few(const Column& column, const Array& positions) {
  const Array at = checked_positions(positions, column.rows());
  if (column.rows() == 0) return Array::missing(column.type(), at.length * column.width());

  // Each chunk gives its rows at once, and they are then put back in the order asked for.
  const std::span<const Position> wanted = positions_in(at);
  std::vector<Position> order(wanted.size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::ranges::is_sorted(wanted))
    std::ranges::sort(order, {}, [&](Position i) { return wanted[i]; });
  std::vector<Array> parts;
  Array places = Array::of<Position>(at.length);
  for (size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    const size_t chunk = column.chunk_at(wanted[order[begin]]);
    const auto starts = column.starts().subspan(chunk);
    for (; end < order.size() && wanted[order[end]] < starts[1]; ++end)
      places.data<Position>()[order[end]] = end;
    const Array within =
        positions_of(end - begin, [&](int64_t i) { return wanted[order[begin + i]] - starts[0]; });
    parts.push_back(gather(column.chunks()[chunk], within, column.width()));
  }
  places.set_validity(positions.validity);
  return gather(concat(column.type(), parts, Context{}), places, column.width());
}

/// Plain text, read where it lies: making it one array would take more time and memory than finding
/// each row's chunk does.
class ChunkedText {
 public:
  ChunkedText(const Column& column, const Context& context)
      : column_(column), shift_(std::bit_width(column.rows() / column.chunks().size() / 32)) {
    std::vector<Array> present;
    for (const Array& chunk : column.chunks()) {
      chunks_.push_back({chunk.data<int64_t>(), chunk.bytes.as<char>()});
      if (column.nulls() == 0) continue;
      present.push_back(Array::of_bits(
          chunk.validity ? chunk.validity : bits::filled(chunk.length, true), chunk.length));
    }
    if (!present.empty()) present_ = concat(Type::Bool, present, context);
    for (int64_t row = 0, chunk = 0; row < column.rows(); row += int64_t{1} << shift_) {
      while (column.starts()[chunk + 1] <= row) ++chunk;
      directory_.push_back(chunk);
    }
  }

  Array operator()(const Array& positions) const {
    const Array checked = checked_positions(positions, column_.rows());
    const std::span<const Position> rows = positions_in(checked);
    const Buffer scratch = Buffer::of<far_reads::TextPlace>(rows.size());
    far_reads::TextPlace* places = scratch.as<far_reads::TextPlace>();
    const int64_t* starts = column_.starts().data();
    for (size_t i = 0; i < rows.size(); ++i) {
      int64_t chunk = directory_[rows[i] >> shift_];
      while (starts[chunk + 1] <= rows[i]) ++chunk;
      places[i] = {chunks_[chunk].offset + (rows[i] - starts[chunk]), chunks_[chunk].bytes};
    }
    Array taken = far_reads::copy_text(rows.size(), true, [=](size_t i) { return places[i]; });
    if (present_.values) taken.validity = take(present_, rows).values;
    taken.set_validity(both_valid(taken, positions));
    return taken;
  }

 private:
  Column column_;
  std::vector<far_reads::TextPlace> chunks_;
  /// The chunk of every row that is a multiple of 2 to the `shift_`: many for each chunk.
  int shift_;
  std::vector<int32_t> directory_;
  /// Bool: the rows that are not missing, if some are.
  Array present_;
};

bool is_plain_text(const Array& cells) { return cells.type == Type::Text && !cells.dictionary; }

}  // namespace

Gatherer gatherer_of(const Column& column, int64_t width, std::optional<int64_t> wanted,
                     const Context& context) {
  if (wanted && *wanted < column.rows() / kSparse && width == column.width())
    return [column](const Array& positions) { return gather_few(column, positions); };

  const int64_t count = column.rows() * column.width();
  const bool repeated = count > 0 && 4 * count < wanted.value_or(4 * context.chunk_rows);
  if (!repeated && width == 1 && column.width() == 1 && column.chunks().size() > 1 &&
      std::ranges::all_of(column.chunks(), is_plain_text)) {
    return ChunkedText(column, context);
  }

  Array cells = contiguous(column, context);
  // Then only codes are copied.
  if (repeated && is_plain_text(cells)) cells = dictionary_encoded(cells, context);
  return [cells, width](const Array& positions) { return gather(cells, positions, width); };
}

}  // namespace sunbear
