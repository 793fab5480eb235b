#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace pdopt {

using Ints = std::vector<int64_t>;
using Floats = std::vector<double>;

// Truncates. Unlike a cast, it is defined for NaN (zero) and for numbers out of range (the nearest limit).
inline int64_t to_int(double value) {
  if (std::isnan(value)) return 0;
  return value >= 0x1p63 ? INT64_MAX : static_cast<int64_t>(std::max(value, -0x1p63));
}

}  // namespace pdopt
