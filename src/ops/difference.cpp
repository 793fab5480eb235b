#include "ops/difference.h"

#include <algorithm>
#include <cmath>

namespace pdopt {

double largest_magnitude(const Tensor& tensor) {
  double largest = 0;
  for (int64_t i = 0, size = tensor.size(); i < size; ++i) {
    if (const double value = tensor.at(i); std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  return largest;
}

Difference difference_between(const Tensor& expected, const Tensor& actual) {
  if (expected.size() != actual.size()) return kIncomparable;
  double worst = 0;
  double largest = 0;
  for (int64_t i = 0, size = expected.size(); i < size; ++i) {
    const double want = expected.at(i);
    worst = std::max(worst, distance_between(want, actual.at(i)));
    if (std::isfinite(want)) largest = std::max(largest, std::abs(want));
  }
  return {worst, worst / (largest == 0 ? 1 : largest)};
}

}  // namespace pdopt
