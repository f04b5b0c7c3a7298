// count, sum, mean and prod. Integer sums are exact, and float sums compensated.
#include <utility>
#include <vector>

#include "kernels/aggregates/compensated.h"
#include "kernels/aggregates/states.h"

namespace sunbear {
namespace {

/// Counts cells of any type, without reading them.
class Count final : public Accumulator {
 public:
  explicit Count(int64_t groups)
      : counts_{.type = Type::Int64,
                .length = groups,
                .values = Buffer::filled(groups * sizeof(int64_t), 0)} {}

  void update(std::span<const Array> in, const Position* ids) override {
    const Array cells = counted(in[0]);
    int64_t* counts = counts_.data<int64_t>();
    if (!ids) {
      counts[0] += cells.length - cells.nulls;
      return;
    }
    const std::vector<int64_t> starts = long_runs({ids, static_cast<size_t>(cells.length)});
    for (size_t r = 1; r < starts.size(); ++r)
      counts[ids[starts[r - 1]]] += starts[r] - starts[r - 1];
    if (starts.empty()) {
      for (int64_t i = 0, end = cells.length; i < end; ++i) ++counts[ids[i]];
    }
    if (cells.validity)
      bits::for_each<false>(cells.valid_bits(), cells.length, [=](int64_t i) { --counts[ids[i]]; });
  }

  void merge(const Accumulator& later, const Position* ids) override {
    const Array& other = static_cast<const Count&>(later).counts_;
    for (int64_t g = 0; g < other.length; ++g) {
      const int64_t own = ids ? ids[g] : g;
      if (own >= 0) counts_.data<int64_t>()[own] += other.at<int64_t>(g);
    }
  }

  Array finish(const Context&) override { return counts_; }

  Array save() const override { return saved::write(counts_.data<int64_t>(), counts_.length); }

  void absorb(const Array& cells, const Position* ids) override {
    saved::read<uint64_t>(cells, [&](int64_t i, uint64_t count) {
      counts_.data<uint64_t>()[ids ? ids[i] : 0] += count;
    });
  }

 private:
  Array counts_;
};

template <class T>
using Wide = std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>;

template <class T>
[[noreturn]] void overflow(const char* what) {
  fail(Error::Kind::Overflow, std::string("the ") + what + " does not fit " +
                                  name_of(type_of<T>()) + ". Use astype('float64') first.");
}

template <class T>
struct Sum {
  using Input = T;
  std::conditional_t<sizeof(T) == 4, int64_t, __int128> total = 0;

  void add(T value) { total += value; }

  void add_all(const Array& cells) {
    if (cells.validity) return for_each_present<T>(cells, [&](int64_t, T value) { add(value); });
    // The halves of a morsel's values cannot overflow, and need no carries.
    const auto [high, low] = simd::vectorized([in = cells.data<T>(), count = cells.length](auto) {
      std::pair<int64_t, int64_t> halves;
      for (int64_t i = 0; i < count; ++i) {
        halves.first += Wide<T>(in[i]) >> 32;
        halves.second += static_cast<uint32_t>(in[i]);
      }
      return halves;
    });
    total += static_cast<__int128>(high) * (int64_t{1} << 32) + low;
  }

  void merge(const Sum& later) {
    if (__builtin_add_overflow(total, later.total, &total)) overflow<int64_t>("sum");
  }

  double value() const { return static_cast<double>(total); }

  Wide<T> finish() const {
    if (static_cast<Wide<T>>(total) != total) overflow<Wide<T>>("sum");
    return total;
  }
};

template <>
struct Sum<double> {
  using Input = double;
  Compensated total;

  void add(double value) { total.add(value); }
  void add_all(const Array& cells) {
    total.add(sum_in_lanes(cells.length, [in = cells.data<double>()](int64_t i) { return in[i]; }));
  }
  void merge(const Sum& later) { total.add(later.total); }
  double value() const { return total.value(); }
  double finish() const { return value(); }
};

template <>
struct Sum<std::string_view> {
  using Input = std::string_view;
  std::string text;

  void add(std::string_view value) { text += value; }
  void merge(const Sum& later) { text += later.text; }
  std::string finish() const { return text; }
  auto members() { return std::tie(text); }
};

template <class T>
struct Mean {
  using Input = T;
  Sum<T> sum;
  int64_t count = 0;

  void add(T value) {
    sum.add(value);
    ++count;
  }
  void add_all(const Array& cells) {
    sum.add_all(cells);
    count += cells.length - counted(cells).nulls;
  }
  void merge(const Mean& later) {
    sum.merge(later.sum);
    count += later.count;
  }
  double finish() const { return sum.value() / count; }
};

/// The mean of times, exact to their unit; a float would lose nanoseconds.
struct WholeMean : Mean<int64_t> {
  std::optional<int64_t> finish() const {
    return count > 0 ? std::optional<int64_t>(sum.total / count) : std::nullopt;
  }
};

template <class T>
struct Product {
  using Input = T;
  std::conditional_t<std::is_integral_v<T>, Wide<T>, T> product = 1;
  /// Not yet an error: a zero may follow.
  uint8_t overflowed = false;  // not a bool: a saved state may hold any byte

  void add(decltype(product) value) {
    if constexpr (std::is_integral_v<T>) {
      decltype(product) next;
      if (__builtin_mul_overflow(product, value, &next))
        overflowed = true;
      else
        product = next;
    } else {
      product *= value;
    }
  }
  void merge(const Product& later) {
    add(later.product);
    overflowed |= later.overflowed;
  }
  auto finish() const {
    if (overflowed && product != 0) overflow<decltype(product)>("product");
    return product;
  }
};

}  // namespace

std::span<const Aggregate> sum_aggregates() {
  static constexpr Aggregate kAggregates[] = {
      {"count", 1,
       [](const Spec&, std::span<const Type>, int64_t groups) -> std::unique_ptr<Accumulator> {
         return std::make_unique<Count>(groups);
       }},
      {"sum", 1, states_of<Sum, double, int64_t, int32_t, uint64_t, std::string_view>},
      {"mean", 1, states_of<Mean, double, int64_t, int32_t, uint64_t>},
      {"wholeMean", 1, states<WholeMean>},
      {"prod", 1, states_of<Product, double, int64_t, int32_t, uint64_t>},
  };
  return kAggregates;
}

}  // namespace sunbear
