#include "cuda/sums.h"

namespace sunbear::gpu {
namespace {

constexpr int kDigit = 32;
constexpr uint64_t kDigitMask = UINT32_MAX;

/// A finite double that is not 0, as `mantissa * 2^(place - 1074)`.
struct Parts {
  uint64_t mantissa;
  int place;

  ON_DEVICE explicit Parts(uint64_t bits) {
    const int exponent = bits >> 52 & 0x7ff;
    mantissa = (bits & ((uint64_t{1} << 52) - 1)) | uint64_t{exponent > 0} << 52;
    place = exponent - (exponent > 0);
  }
};

/// Each state's digits, least first, with their carries not yet made.
struct Digits {
  Vector<uint64_t> words;
  int64_t count;
  /// The first is in units of two to this power.
  int exponent;
  /// Whether two more words follow each state's: its numbers of each infinity.
  bool infinities;
};

Digits integer_digits(const Column& numbers, const States& states) {
  const Cells cells = numbers.cells();
  const bool wide = numbers.cell_bytes() == 8, is_signed = !is_unsigned(numbers.type);
  const auto add = [=] ON_DEVICE(const Tally& digits, int64_t i) {
    const Cell cell = cells[i];
    if (!cell.present) return;
    atomic_add(digits.of(i), wide ? cell.bits & kDigitMask : cell.bits);
    const uint64_t high = is_signed ? cell.integer() >> kDigit : cell.bits >> kDigit;
    if (wide && high != 0) atomic_add(digits.of(i, 1), high);
  };
  return {tally(states, 1 + wide, Fold::Sum, add), 1 + wide, 0, false};
}

Digits float_digits(const Column& numbers, const States& states) {
  const Cells cells = numbers.cells();
  const int64_t length = numbers.length, threads = std::min<int64_t>(1 << 18, (length + 3) / 4);
  // The least place, the complement of the greatest, and 0 if there is an infinity.
  const auto extent = Vector<uint32_t>::filled(3, 0xff);
  const auto lowest = extent.span();
  launch(threads, [=] ON_DEVICE(int64_t thread) {
    uint32_t least = UINT32_MAX, greatest = 0;
    for (int64_t i = thread; i < length; i += threads) {
      const Cell cell = cells[i];
      if (!cell.present || cell.real() == 0) continue;
      const uint32_t place = Parts(cell.bits).place;
      const bool infinite = fabs(cell.real()) == HUGE_VAL;
      if (infinite) atomic_min(lowest[2], uint32_t{0});
      if (!infinite && place < least) least = place;
      if (!infinite && place > greatest) greatest = place;
    }
    atomic_min(lowest[0], least);
    atomic_min(lowest[1], ~greatest);
  });
  const std::vector<uint32_t> found = extent.fetch();
  const int greatest = ~found[1], least = std::min<uint32_t>(found[0], greatest);
  const bool infinities = found[2] == 0;
  const int64_t count = (greatest - least) / kDigit + 3;

  const auto add = [=] ON_DEVICE(const Tally& digits, int64_t i) {
    const Cell cell = cells[i];
    if (!cell.present || cell.real() == 0) return;
    const bool negative = cell.integer() < 0;
    if (fabs(cell.real()) == HUGE_VAL) return atomic_add(digits.of(i, count + negative), 1);
    const Parts parts(cell.bits);
    const int first = (parts.place - least) / kDigit, shift = (parts.place - least) % kDigit;
    uint64_t digit = parts.mantissa << shift & kDigitMask;
    uint64_t rest = parts.mantissa >> (kDigit - shift);
    for (int d = 0; d < 3; ++d, digit = rest & kDigitMask, rest >>= kDigit) {
      if (digit != 0) atomic_add(digits.of(i, first + d), negative ? 0 - digit : digit);
    }
  };
  return {tally(states, count + 2 * infinities, Fold::Sum, add), count, least - 1074, infinities};
}

}  // namespace

Vector<Compensated> float_sums(const Column& numbers, const States& states) {
  const Digits digits =
      is_float(numbers.type) ? float_digits(numbers, states) : integer_digits(numbers, states);
  const Vector<Compensated> sums(states.count);
  const auto out = sums.span();
  const auto words = digits.words.as<int64_t>().span();
  const int64_t count = digits.count, width = count + 2 * digits.infinities;
  const int exponent = digits.exponent;
  const Alarm overflow = alarm();
  launch(states.count, [=] ON_DEVICE(int64_t state) {
    // Digits from -2^31 to 2^31 cannot cancel one another, so adding them loses nothing.
    Compensated total;
    int64_t carry = 0;
    for (int d = 0; d < count || carry != 0; ++d) {
      const int64_t word = d < count ? words[state * width + d] : 0;
      const int64_t low = (word & static_cast<int64_t>(kDigitMask)) + carry;
      const int32_t digit = static_cast<int32_t>(low);
      carry = (word >> kDigit) + ((low - digit) >> kDigit);
      total.add(ldexp(static_cast<double>(digit), exponent + d * kDigit));
    }
    if (!(fabs(total.sum) < HUGE_VAL)) overflow.raise();
    if (width > count && words[state * width + count] > 0) total.add(HUGE_VAL);
    if (width > count && words[state * width + count + 1] > 0) total.add(-HUGE_VAL);
    out[state] = total;
  });
  return sums;
}

Column integer_sums(const Column& numbers, const States& states) {
  const Digits digits = integer_digits(numbers, states);
  const bool wide = digits.count == 2, is_signed = numbers.type != Type::UInt64;
  const Column sums = Column::allocate(is_signed ? Type::Int64 : Type::UInt64, states.count);
  const Cells out = sums.cells();
  const auto words = digits.words.as<int64_t>().span();
  const Alarm overflow = alarm();
  launch(states.count, [=] ON_DEVICE(int64_t state) {
    if (!wide) return out.set(state, Cell::of_integer(words[state]));
    const int64_t low = words[2 * state], high = words[2 * state + 1] + (low >> kDigit);
    if (is_signed ? high != static_cast<int32_t>(high) : high >> kDigit != 0) overflow.raise();
    out.set(state, {static_cast<uint64_t>(high) << kDigit | (low & kDigitMask), true});
  });
  return sums;
}

}  // namespace sunbear::gpu
