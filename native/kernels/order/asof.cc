#include "kernels/order/asof.h"

#include <algorithm>

#include "core/parallel.h"
#include "kernels/concat.h"
#include "kernels/gather.h"
#include "simd/masks.h"

namespace sunbear {
namespace {

constexpr Position kNone = -1;

/// The right side in the order that a sweep meets it, and the last row that it met of each group.
template <class T, bool kForward>
class Sweep {
 public:
  /// `groups` is null, or has numbers below `group_count`.
  Sweep(const Array& keys, const Position* groups, uint32_t group_count, bool exact)
      : keys_(keys.data<T>()),
        groups_(groups),
        length_(keys.length),
        group_count_(group_count),
        exact_(exact),
        room_(Buffer::filled((group_count + int64_t{1}) * sizeof(Position), 0xff)) {}

  /// Matches the next left rows.
  void match(const Array& keys, const Array* groups, Position* __restrict out) {
    Position* __restrict latest = room_.as<Position>();
    int64_t met = met_;
    for (int64_t step = 0; step < keys.length; ++step) {
      const int64_t i = kForward ? keys.length - 1 - step : step;
      const T key = keys.data<T>()[i];
      for (; met < length_ && is_passed(keys_[row(met)], key); ++met)
        latest[groups_ ? slot(groups_[row(met)]) : 0] = row(met);
      out[i] = !groups               ? latest[0]
               : groups->is_valid(i) ? latest[slot(groups->at<Position>(i))]
                                     : kNone;
    }
    met_ = met;
  }

 private:
  int64_t row(int64_t met) const { return kForward ? length_ - 1 - met : met; }
  uint32_t slot(uint32_t group) const { return std::min(group, group_count_); }
  bool is_passed(T right, T left) const {
    return (kForward ? right > left : right < left) | (exact_ & (right == left));
  }

  const T* const keys_;
  const Position* const groups_;
  const int64_t length_;
  const uint32_t group_count_;
  const bool exact_;
  Buffer room_;
  int64_t met_ = 0;
};

}  // namespace

Array match_asof(const OrderedSide& left, const OrderedSide& right, bool forward, bool exact,
                 const Context& context) {
  check_addressable(right.keys.rows());
  expect(!right.groups || right.groups->type() == Type::Int32, "groups");
  const Array keys = contiguous(right.keys, context);
  const Array groups = right.groups ? contiguous(*right.groups, context) : Array{};
  const int64_t last_group = right.groups ? right.groups->bounds().value_or(Bounds{}).max : 0;
  const int64_t group_count = std::clamp<int64_t>(last_group, 0, keys.length) + 1;

  std::vector<Column> columns{left.keys};
  if (left.groups) columns.push_back(*left.groups);
  const int64_t rows = left.keys.rows();
  std::vector<RowRange> pieces = cut_at_chunks(columns, {0, rows}, context.chunk_rows);
  if (forward) std::ranges::reverse(pieces);
  Array positions = Array::of<Position>(rows);
  Position* out = positions.data<Position>();

  // Each sweep starts from the right's end with a table of the groups, so there are few.
  const int64_t sweeps = std::clamp<int64_t>(rows / group_count, 1, context.threads);
  const auto run = [&]<class T, bool kForward>(T, std::bool_constant<kForward>) {
    const int64_t size = std::max<int64_t>(1, divide_up(pieces.size(), sweeps));
    parallel_ranges(context, pieces.size(), size, [&](int64_t begin, int64_t end) {
      Sweep<T, kForward> sweep(keys, right.groups ? groups.data<Position>() : nullptr, group_count,
                               exact);
      for (const RowRange piece : std::span(pieces).subspan(begin, end - begin)) {
        context.check_cancelled();
        const Array ids = left.groups ? piece_of(*left.groups, piece) : Array{};
        sweep.match(piece_of(left.keys, piece), left.groups ? &ids : nullptr, out + piece.first);
      }
    });
  };
  visit_among<int64_t, uint64_t, double>(keys.type, [&](auto key) {
    forward ? run(key, std::true_type{}) : run(key, std::false_type{});
  });
  positions.set_validity(simd::bitmap_of(rows, [=](int64_t i) { return out[i] != kNone; }));
  return positions;
}

}  // namespace sunbear
