#pragma once

#include "cuda/tally.h"

/// Exact sums. Each cell is cut into digits of 32 bits, and the digits are added as integers. So
/// atomics can add floats too, in any order, and the sum is rounded only at the end.
namespace sunbear::gpu {

/// A sum as accurate as one in twice the precision (Knuth's two-sum).
struct Compensated {
  double sum = 0;
  double error = 0;

  ON_DEVICE void add(double x) {
    const double total = sum + x, part = total - sum;
    error += (sum - (total - part)) + (x - part);
    sum = total;
  }

  ON_DEVICE double value() const { return error == error ? sum + error : sum; }
  /// What `value` rounds away.
  ON_DEVICE double residue() const { return error == error ? sum - value() + error : 0; }
};

/// Of numbers of any type. One too large for a double raises the alarm.
Vector<Compensated> float_sums(const Column& numbers, const States& states);

/// Int64, or UInt64 for those. One that does not fit raises the alarm.
Column integer_sums(const Column& numbers, const States& states);

}  // namespace sunbear::gpu
