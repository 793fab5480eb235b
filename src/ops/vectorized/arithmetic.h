#pragma once

#include "ir/op_type.h"
#include "ir/tensor.h"

namespace pdopt {

// Adds, subtracts, multiplies or divides float32 tensors that broadcast to the shape of `out`, without spreading
// either out first. False for any other op.
bool combine_floats(OpType type, const Tensor& x, const Tensor& y, Tensor& out);

}  // namespace pdopt
