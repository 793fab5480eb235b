#include "base/half.h"

#include <Eigen/Core>

namespace pdopt {

float half_value(uint16_t bits) { return static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(bits)); }

uint16_t half_bits(float value) { return Eigen::numext::bit_cast<uint16_t>(Eigen::half(value)); }

}  // namespace pdopt
