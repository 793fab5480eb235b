#include "ops/seeded_input.h"

#include <cmath>

namespace pdopt {

Tensor seeded_input(const TensorType& type, uint32_t seed) {
  uint32_t state = seed * 747796405U + 2891336453U;
  const auto random = [&] {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return state / 0x1p32;
  };
  const Shape image = with_leading_ones(type.shape, 2);
  const int64_t width = image.back();
  const double across = 0.1 + 0.3 * random();
  const double down = 0.1 + 0.3 * random();
  Tensor tensor(type);
  for (int64_t next = 0, row = 0, size = tensor.size(); next < size; ++row) {
    const double height = std::sin(static_cast<double>(row) * down + 1);
    for (int64_t column = 0; column < width; ++column) {
      const double value = 0.7 * (height * std::cos(static_cast<double>(column) * across)) + 0.6 * (random() - 0.5);
      tensor.set(next++, is_float(type.dtype) ? value : std::floor(2 * random()));
    }
  }
  return tensor;
}

}  // namespace pdopt
