// Rounds one weight to the form in which it is stored.
#pragma once

#include "paddlejs/format/stored_tensor.h"
#include "paddlejs/pack/weight_use.h"

namespace pdopt::paddlejs {

// As float32 if `width` cannot hold its values, such as infinities.
StoredTensor stored_as(Width width, const Tensor& weight, const WeightUse& use);

}  // namespace pdopt::paddlejs
