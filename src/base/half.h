// IEEE half floats, which files hold and the graph does not.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace pdopt {

inline constexpr float kLargestHalf = 65504;

inline float half_value(uint16_t bits) {
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  float size = std::ldexp(static_cast<float>(exponent ? 1024 + fraction : fraction), std::max(exponent, 1) - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 ? -size : size;
}

}  // namespace pdopt
