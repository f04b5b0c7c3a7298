#include "kernels/window/slide.h"

#include <algorithm>
#include <numeric>

#include "core/parallel.h"
#include "kernels/concat.h"
#include "kernels/gather.h"
#include "simd/lanes.h"
#include "text/parse_number.h"

namespace sunbear {
namespace {

Array cells_in(const Column& column, RowRange range) {
  return contiguous(column.slice(range.first, range.count), Context{});
}

/// One end of the windows: a distance from the row that is fixed, or is given for each row.
class Edge {
 public:
  Edge(const WindowCall& call, const Spec& fixed, size_t argument) : segments_(call.segments) {
    if (!fixed.is_null()) {
      distance_ = fixed.integer();
      return;
    }
    expect(argument < call.arguments.size() && call.arguments[argument].type() == Type::Int64,
           "the extent of each window");
    distances_ = &call.arguments[argument];
  }

  /// Where it is for some rows, counted from row `origin`. It never moves back.
  Buffer locate(RowRange rows, int64_t origin) const {
    const Buffer edges = Buffer::of<Position>(rows.count);
    const Array distances = distances_ ? cells_in(*distances_, rows) : Array{};
    const int64_t shift = rows.first - origin;
    segments_.for_each(rows, [&](Segment segment, Segment part) {
      Position* out = edges.as<Position>();
      if (distances_) {
        int64_t edge = segment.begin;
        for (int64_t i = part.begin; i < part.end; ++i) {
          edge = i + std::clamp(distances.at<int64_t>(i), edge - i, segment.end - i);
          out[i] = edge + shift;
        }
      } else {
        const int64_t first = part.begin + distance_;
        const int64_t low = std::clamp(segment.begin - first, int64_t{0}, part.end - part.begin);
        const int64_t high = std::clamp(segment.end - first, low, part.end - part.begin);
        out += part.begin;
        std::fill(out, out + low, segment.begin + shift);
        std::iota(out + low, out + high, static_cast<Position>(first + low + shift));
        std::fill(out + high, out + (part.end - part.begin), segment.end + shift);
      }
    });
    return edges;
  }

  int64_t at(int64_t row) const { return *locate({row, 1}, 0).as<Position>(); }

 private:
  const Segments& segments_;
  int64_t distance_ = 0;
  const Column* distances_ = nullptr;
};

/// A whole number of the groups of blocks that rolling.cc runs side by side, unless those are so
/// long that threads would go idle.
int64_t stretch_size(int64_t width, const Context& context) {
  if (width > 2 * context.chunk_rows) return 2 * (width + 1);
  const int64_t group = simd::kMostLanes * (width + 1);
  return std::max<int64_t>(1, context.chunk_rows / group) * group;
}

}  // namespace

Column slide(const WindowCall& call, size_t arity,
             const std::function<void(const Stretch&, double*)>& compute) {
  check_addressable(call.length());
  call.expect_numbers(arity);
  const Edge from(call, call.options["from"], arity);
  const Edge to(call, call.options["to"], arity + call.options["from"].is_null());

  std::vector<RowRange> ranges;
  for (int64_t row = 0; row < call.length(); row += ranges.back().count) {
    const int64_t size =
        stretch_size(std::max<int64_t>(0, to.at(row) - from.at(row)), call.context);
    ranges.push_back({row, std::min(size, call.length() - row)});
  }

  return map_pieces(Type::Float64, ranges.size(), call.context, [&](int64_t r) {
    const RowRange rows = ranges[r];
    const int64_t origin = std::min(from.at(rows.first), to.at(rows.first));
    const Buffer begins = from.locate(rows, origin);
    const Buffer ends = to.locate(rows, origin);
    Position* begin = begins.as<Position>();
    const Position* end = ends.as<Position>();
    const Position widest = simd::vectorized([=](auto) {
      Position most = 0;
      for (int64_t i = 0; i < rows.count; ++i) {
        begin[i] = std::min(begin[i], end[i]);
        most = std::max(most, end[i] - begin[i]);
      }
      return most;
    });
    Stretch stretch{rows.count, {}, begin, end, widest};
    for (const Column& argument : call.arguments.first(arity)) {
      stretch.cells.push_back(cells_in(argument, {origin, stretch.ends[rows.count - 1]}));
    }
    const Array results = Array::of<double>(rows.count);
    compute(stretch, results.data<double>());
    return results;
  });
}

Column window_search(const WindowCall& call) {
  const std::optional<int64_t> given = text::parse_int64(call.options["offset"].text());
  expect(call.arguments[0].type() == Type::Int64 && given, "keys and an offset");
  const int64_t offset = *given;
  const Array all_keys = contiguous(call.arguments[0], call.context);
  const auto pieces = call.pieces();
  return map_pieces(Type::Int64, pieces.size(), call.context, [&](int64_t p) {
    const auto [first, count] = pieces[p];
    const int64_t* keys = all_keys.data<int64_t>() + first;
    Array distances = Array::of<int64_t>(count);
    int64_t* out = distances.data<int64_t>();
    const Array own = all_keys.slice(first, count);
    Buffer valid = bits::from_words(count, [&](int64_t w) { return own.valid_word(w); });
    call.segments.for_each(pieces[p], [&](Segment segment, Segment part) {
      // Keys that fall are complemented, which keeps their distances.
      const bool whole =
          all_keys.is_valid(first + segment.begin) && all_keys.is_valid(first + segment.end - 1);
      const bool falls = whole && keys[segment.begin] > keys[segment.end - 1];
      const int64_t flip = -int64_t{call.place ? call.place->falling : falls};
      const auto is_short = [=](int64_t key, int64_t of) {
        return __int128{key ^ flip} < __int128{of ^ flip} + offset;
      };
      int64_t found =
          std::partition_point(keys + segment.begin, keys + segment.end,
                               [&](int64_t key) { return is_short(key, keys[part.begin]); }) -
          keys;
      for (int64_t i = part.begin; i < part.end; ++i) {
        if (i > segment.begin && (keys[i] ^ flip) < (keys[i - 1] ^ flip))
          bits::clear(valid.as<uint8_t>(), i);
        // Mostly it moves by fewer than these, and counting them leaves no branch to mispredict.
        constexpr int kAhead = 3;
        int moved = kAhead;
        while (moved == kAhead && found + kAhead <= segment.end) {
          moved = 0;
          for (int k = 0; k < kAhead; ++k) moved += is_short(keys[found + k], keys[i]);
          found += moved;
        }
        while (moved == kAhead && found < segment.end && is_short(keys[found], keys[i])) ++found;
        out[i] = found - i;
      }
    });
    distances.set_validity(std::move(valid));
    return distances;
  });
}

}  // namespace sunbear
