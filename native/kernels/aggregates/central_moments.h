#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

/// Central moments, updated and merged without cancellation (Welford, Chan and Pébay).
namespace sunbear {

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

struct Spread {
  double count = 0;
  double mean = 0;
  double m2 = 0;

  void add(double x) {
    const double delta = x - mean;
    mean += delta / ++count;
    m2 += delta * (x - mean);
  }

  void merge(const Spread& other) {
    if (other.count == 0) return;
    const double delta = other.mean - mean;
    const double share = other.count / (count + other.count);
    m2 += other.m2 + delta * count * delta * share;
    mean += delta * share;
    count += other.count;
  }

  double variance(double ddof) const {
    return count > ddof && count > 0 ? m2 / (count - ddof) : kNaN;
  }
};

struct Shape : Spread {
  double m3 = 0;
  double m4 = 0;

  void add(double x) { merge({{1, x, 0}}); }

  void merge(const Shape& other) {
    if (other.count == 0) return;
    const double total = count + other.count;
    const double a = count / total;
    const double b = other.count / total;
    const double d = other.mean - mean;
    m4 += other.m4 + total * a * b * (a * a - a * b + b * b) * d * d * d * d +
          6 * (a * a * other.m2 + b * b * m2) * d * d + 4 * d * (a * other.m3 - b * m3);
    m3 += other.m3 + total * a * b * (a - b) * d * d * d + 3 * d * (a * other.m2 - b * m2);
    Spread::merge(other);
  }

  /// Both are corrected for bias, and 0 for a constant, as in pandas.
  double skewness() const {
    if (count < 3) return kNaN;
    return m2 == 0 ? 0 : count * std::sqrt(count - 1) / (count - 2) * m3 / (m2 * std::sqrt(m2));
  }

  double kurtosis() const {
    if (count < 4) return kNaN;
    const double n = count;
    return m2 == 0 ? 0
                   : (n - 1) / ((n - 2) * (n - 3)) * (n * (n + 1) * m4 / (m2 * m2) - 3 * (n - 1));
  }
};

struct JointSpread {
  Spread x;
  Spread y;
  double m11 = 0;

  void add(double a, double b) {
    const double delta = a - x.mean;
    x.add(a);
    y.add(b);
    m11 += delta * (b - y.mean);
  }

  void merge(const JointSpread& other) {
    if (other.x.count == 0) return;
    const double weight = x.count * other.x.count / (x.count + other.x.count);
    m11 += other.m11 + weight * (other.x.mean - x.mean) * (other.y.mean - y.mean);
    x.merge(other.x);
    y.merge(other.y);
  }

  double covariance(double ddof) const {
    return x.count > ddof && x.count > 0 ? m11 / (x.count - ddof) : kNaN;
  }

  double correlation() const {
    // One root makes a column's correlation with itself exactly 1. Two cannot overflow.
    const double product = x.m2 * y.m2;
    const double scale =
        std::isnormal(product) ? std::sqrt(product) : std::sqrt(x.m2) * std::sqrt(y.m2);
    return scale > 0 ? std::clamp(m11 / scale, -1.0, 1.0) : kNaN;
  }
};

}  // namespace sunbear
