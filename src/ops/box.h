#pragma once

#include <array>

#include "ir/tensor.h"

namespace pdopt {

// Left, top, right, bottom.
using Box = std::array<double, 4>;

inline Box box_at(const Tensor& boxes, int64_t index) {
  return {boxes.at(4 * index), boxes.at(4 * index + 1), boxes.at(4 * index + 2), boxes.at(4 * index + 3)};
}

}  // namespace pdopt
