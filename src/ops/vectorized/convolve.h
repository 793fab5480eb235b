// The kernels of conv2d and conv2d_transpose.
#pragma once

#include "ops/geometry.h"
#include "ops/op_def.h"

namespace pdopt {

Status convolve(const Call& call, std::span<Tensor> results);
Status convolve_transposed(const Call& call, std::span<Tensor> results);

inline Window window_along(const Call& call, size_t side) {
  return window_of(call.attrs, side, call.shape()[2 + side], call.shape("Filter")[2 + side]);
}

}  // namespace pdopt
