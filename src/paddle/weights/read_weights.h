// Gives each weight of a Paddle model its values.
#pragma once

#include "ir/tensor.h"
#include "paddle/weights/locate.h"

namespace pdopt::paddle {

using WeightValues = NameMap<Tensor>;

// Gives the weights that some op reads. Each must be stored as the model declares it.
Result<WeightValues> read_weights(const Program& program, const WeightFiles& where, const InputFiles& files);

}  // namespace pdopt::paddle
