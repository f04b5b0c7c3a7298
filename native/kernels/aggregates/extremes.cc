// Aggregates that keep one of their cells.
#include "kernels/aggregates/states.h"
#include "simd/dispatch.h"

namespace sunbear {
namespace {

template <class T>
using Owned = std::conditional_t<std::is_same_v<T, std::string_view>, std::string, T>;

/// A rule says whether a later value replaces the one that is kept.
struct Lower {
  bool operator()(const auto& later, const auto& kept) const { return later < kept; }
};
struct Higher {
  bool operator()(const auto& later, const auto& kept) const { return later > kept; }
};
struct Never {
  bool operator()(const auto&, const auto&) const { return false; }
};
struct Always {
  bool operator()(const auto&, const auto&) const { return true; }
};

template <class T, class Replaces>
struct Kept {
  using Input = T;
  Owned<T> value{};
  uint8_t seen = false;  // not a bool: a saved state may hold any byte

  bool add(T later) {
    if (seen && !Replaces{}(later, value)) return false;
    value = later;
    seen = true;
    return true;
  }
  void merge(const Kept& later) {
    if (later.seen) add(later.value);
  }
  std::optional<Owned<T>> finish() const { return seen ? std::optional(value) : std::nullopt; }
  auto members() { return std::tie(seen, value); }
};

/// Starts from the value that every other replaces, so that an update needs no branch.
template <class T, class Replaces>
struct Extreme {
  using Input = T;
  using Limits = std::numeric_limits<T>;
  static constexpr T kHighest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  static constexpr T kLowest = Limits::has_infinity ? -Limits::infinity() : Limits::min();
  static constexpr T kStart = std::is_same_v<Replaces, Lower> ? kHighest : kLowest;

  T value = kStart;
  uint8_t seen = false;  // not a bool: a saved state may hold any byte

  static T better(T later, T kept) { return Replaces{}(later, kept) ? later : kept; }

  void add(T later) {
    value = better(later, value);
    seen = true;
  }

  void add_all(const Array& cells) {
    if (std::is_integral_v<T> && cells.validity)
      return for_each_present<T>(cells, [&](int64_t, T cell) { add(cell); });
    if (counted(cells).nulls == cells.length) return;
    add(simd::vectorized([in = cells.data<T>(), count = cells.length](auto) {
      constexpr int kLanes = 32;
      T best[kLanes];
      std::fill_n(best, kLanes, kStart);
      int64_t i = 0;
      for (; i + kLanes <= count; i += kLanes) {
#pragma GCC unroll 1
        for (int lane = 0; lane < kLanes; ++lane) best[lane] = better(in[i + lane], best[lane]);
      }
      for (; i < count; ++i) best[0] = better(in[i], best[0]);
      for (const T lane : best) best[0] = better(lane, best[0]);
      return best[0];
    }));
  }

  void merge(const Extreme& later) {
    if (later.seen) add(later.value);
  }
  std::optional<T> finish() const { return seen ? std::optional(value) : std::nullopt; }
};

template <class Replaces>
struct Extreme<std::string_view, Replaces> : Kept<std::string_view, Replaces> {};

/// The second argument, a position, where the first has its first extreme.
template <class T, class Replaces>
struct PlaceOf {
  using Input = T;
  using Second = int64_t;
  Kept<T, Replaces> kept;
  int64_t place = 0;

  void add(T value, int64_t at) {
    if (kept.add(value)) place = at;
  }

  /// Finds the extreme first, which has no branches, and its place only if it is a new one.
  void add_all(const Array& cells, const Array& places)
    requires std::is_arithmetic_v<T>
  {
    Extreme<T, Replaces> extreme;
    extreme.add_all(cells);
    if (!extreme.seen || (kept.seen && !Replaces{}(extreme.value, kept.value))) return;
    const T* in = cells.data<T>();
    for (int64_t i = 0; i < cells.length; ++i) {
      if (in[i] == extreme.value && cells.is_valid(i)) return add(in[i], places.at<int64_t>(i));
    }
  }

  void merge(const PlaceOf& later) {
    if (later.kept.seen) add(later.kept.value, later.place);
  }
  std::optional<int64_t> finish() const { return kept.seen ? std::optional(place) : std::nullopt; }
  auto members() { return std::tie(place, kept.seen, kept.value); }
};

template <template <class, class> class State, class Replaces>
struct With {
  template <class T>
  using Of = State<T, Replaces>;
  static constexpr auto make = states_of<Of, double, int64_t, int32_t, uint64_t, std::string_view>;
};

}  // namespace

std::span<const Aggregate> extreme_aggregates() {
  static constexpr Aggregate kAggregates[] = {
      {"min", 1, With<Extreme, Lower>::make},    {"max", 1, With<Extreme, Higher>::make},
      {"first", 1, With<Kept, Never>::make},     {"last", 1, With<Kept, Always>::make},
      {"argmin", 2, With<PlaceOf, Lower>::make}, {"argmax", 2, With<PlaceOf, Higher>::make},
  };
  return kAggregates;
}

}  // namespace sunbear
