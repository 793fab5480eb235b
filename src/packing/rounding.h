// Rounds one weight to the form in which it is stored.
#pragma once

#include "packing/stored_tensor.h"
#include "packing/weight_use.h"

namespace pdopt {

// As float32 if `width` cannot hold its values, such as infinities.
StoredTensor stored_as(Width width, const Tensor& weight, const WeightUse& use);

}  // namespace pdopt
