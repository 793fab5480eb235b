// The kernels of the activations that networks spend their time in.
#pragma once

#include "ops/op_def.h"

namespace pdopt::kernels {

Status clip(const Call& call, std::span<Tensor> results);
Status hard_sigmoid(const Call& call, std::span<Tensor> results);
Status hard_swish(const Call& call, std::span<Tensor> results);
Status leaky_relu(const Call& call, std::span<Tensor> results);
Status relu(const Call& call, std::span<Tensor> results);
Status relu6(const Call& call, std::span<Tensor> results);
Status scale_reals(const Call& call, std::span<Tensor> results);
// Also swish, which is the sigmoid of beta times x, times x.
Status sigmoid(const Call& call, std::span<Tensor> results);

}  // namespace pdopt::kernels
