// IEEE half floats, which files hold and the graph does not.
#pragma once

#include <cstdint>

namespace pdopt {

inline constexpr float kLargestHalf = 65504;

float half_value(uint16_t bits);
// Rounds to the nearest, and a tie to the even one. A value that is too large becomes infinite.
uint16_t half_bits(float value);

}  // namespace pdopt
