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

double relative_difference(const Tensor& expected, const Tensor& actual) {
  if (expected.size() != actual.size()) return INFINITY;
  double worst = 0;
  double largest = 0;
  for (int64_t i = 0, size = expected.size(); i < size; ++i) {
    const double want = expected.at(i);
    const double got = actual.at(i);
    if (std::isfinite(want) && std::isfinite(got)) {
      worst = std::max(worst, std::abs(want - got));
      largest = std::max(largest, std::abs(want));
    } else if (want != got && !(std::isnan(want) && std::isnan(got))) {
      return INFINITY;
    }
  }
  return worst / (largest == 0 ? 1 : largest);
}

}  // namespace pdopt
