#pragma once

#include "ir/tensor.h"

namespace pdopt {

// Smooth waves plus noise, from -1 to 1: pure noise drives many trained models to a constant answer.
Tensor seeded_input(const TensorType& type, uint32_t seed);

}  // namespace pdopt
