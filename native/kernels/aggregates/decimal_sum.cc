#include "kernels/aggregates/states.h"
#include "kernels/decimal.h"

namespace sunbear {
namespace {

/// Exact. Partial sums may wrap, so that whether there is an error does not depend on their order.
struct DecimalSum {
  using Input = std::string_view;
  decimal::Digits total = 0;
  int64_t wraps = 0;

  void add_digits(decimal::Digits digits) {
    if (__builtin_add_overflow(total, digits, &total)) wraps += digits < 0 ? -1 : 1;
  }
  void add(std::string_view cell) { add_digits(decimal::decode(cell)); }
  void merge(const DecimalSum& later) {
    add_digits(later.total);
    wraps += later.wraps;
  }
  std::string finish() const {
    constexpr decimal::Digits kLimit = decimal::power_of_ten(decimal::kMostDigits);
    if (wraps != 0 || total >= kLimit || total <= -kLimit)
      fail(Error::Kind::Overflow, "the sum does not fit 38 digits. Use astype('float64') first.");
    const decimal::Bytes bytes = decimal::encode(total);
    return {bytes.data(), bytes.size()};
  }
};

}  // namespace

std::span<const Aggregate> decimal_aggregates() {
  static constexpr Aggregate kAggregates[] = {{"decimalSum", 1, states<DecimalSum>}};
  return kAggregates;
}

}  // namespace sunbear
