// How far one answer is from another. NaN, infinity and minus infinity are three different answers: each agrees with
// itself, and is infinitely far from anything else.
#pragma once

#include "ir/tensor.h"

namespace pdopt {

struct Difference {
  double absolute = 0;
  double relative = 0;  // To the largest finite magnitude that was expected.
};

inline constexpr Difference kIncomparable{INFINITY, INFINITY};

inline double distance_between(double expected, double actual) {
  if (expected == actual || (std::isnan(expected) && std::isnan(actual))) return 0;
  return std::isfinite(expected) && std::isfinite(actual) ? std::abs(expected - actual) : INFINITY;
}

// Of the finite values.
double largest_magnitude(const Tensor& tensor);

// The largest one, value by value. Tensors of different sizes are incomparable.
Difference difference_between(const Tensor& expected, const Tensor& actual);
inline double relative_difference(const Tensor& expected, const Tensor& actual) {
  return difference_between(expected, actual).relative;
}

}  // namespace pdopt
