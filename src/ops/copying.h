// The two ways in which kernels move values of any element type.
#pragma once

#include "ir/tensor.h"
#include "kernels/moving.h"

namespace pdopt {

// What the kernel walks to copy a tensor of this shape, which is not empty, between these strides.
std::vector<kernels::CopyAxis> copy_axes(const Shape& shape, const Ints& from, const Ints& to);

// Walks `shape` in order, reading `source` at offset + sum(index * stride). Serves transposes, slices and broadcasts.
void copy_strided(const Tensor& source, const Shape& shape, const Ints& strides, int64_t offset, Tensor& target);
Tensor transposed(const Tensor& source, const Ints& order);
Tensor broadcast_to(const Tensor& source, const Shape& shape);
// The strides at which a tensor of the shape `own` is read as one of `shape`: zero along the axes that it lacks.
Ints broadcast_strides(const Shape& own, const Shape& shape);

// Picks positions along one axis. A negative position gives `filler`.
Tensor taken(const Tensor& source, int64_t axis, const Ints& positions, double filler = 0);

}  // namespace pdopt
