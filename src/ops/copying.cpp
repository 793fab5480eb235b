#include "ops/copying.h"

#include <algorithm>

#include "ops/family.h"

namespace pdopt {

using kernels::Index;

std::vector<kernels::CopyAxis> copy_axes(const Shape& shape, const Ints& from, const Ints& to) {
  std::vector<kernels::CopyAxis> axes;
  for (size_t i = 0; i < shape.size(); ++i)
    axes.push_back({static_cast<Index>(shape[i]), static_cast<Index>(from[i]), static_cast<Index>(to[i])});
  axes.resize(kernels::simplify_copy(axes).size());
  return axes;
}

void copy_strided(const Tensor& source, const Shape& shape, const Ints& strides, int64_t offset, Tensor& target) {
  if (target.size() == 0) return;
  const auto width = static_cast<Index>(element_size(source.dtype()));
  const std::vector<kernels::CopyAxis> axes = copy_axes(shape, strides, strides_of(shape));
  kernels::copy_strided(axes, width, source.bytes().data() + offset * width, target.mutable_bytes(),
                        kernels::copy_workload(axes).all());
}

Tensor transposed(const Tensor& source, const Ints& order) {
  if (std::ranges::is_sorted(order)) return source;
  const Ints source_strides = strides_of(source.shape());
  Shape shape;
  Ints strides;
  for (const int64_t axis : order) {
    shape.push_back(source.shape()[axis]);
    strides.push_back(source_strides[axis]);
  }
  Tensor target = Tensor::to_be_filled({source.dtype(), shape});
  copy_strided(source, shape, strides, 0, target);
  return target;
}

Ints broadcast_strides(const Shape& own, const Shape& shape) {
  const Shape padded = with_leading_ones(own, rank(shape));
  Ints strides = strides_of(padded);
  for (size_t axis = 0; axis < padded.size(); ++axis) strides[axis] *= padded[axis] == 1 ? 0 : 1;
  return strides;
}

Tensor broadcast_to(const Tensor& source, const Shape& shape) {
  if (source.size() == element_count(shape)) return source.reshaped(shape);
  Tensor target = Tensor::to_be_filled({source.dtype(), shape});
  copy_strided(source, shape, broadcast_strides(source.shape(), shape), 0, target);
  return target;
}

Tensor taken(const Tensor& source, int64_t axis, const Ints& positions, double filler) {
  const AroundAxis around(source.shape(), axis);
  Tensor target = Tensor::to_be_filled({source.dtype(), with_dim(source.shape(), axis, std::ssize(positions))});
  if (target.size() == 0) return target;
  const Tensor filling = Tensor::filled({source.dtype(), {}}, filler);
  const std::vector<int32_t> narrow(positions.begin(), positions.end());
  const auto inner = static_cast<Index>(around.inner);
  kernels::pick(
      {static_cast<Index>(around.size * inner), std::ssize(narrow) * inner, inner, narrow, filling.bytes().data()},
      static_cast<Index>(element_size(source.dtype())), source.bytes().data(), target.mutable_bytes(),
      {0, static_cast<Index>(around.outer)});
  return target;
}

}  // namespace pdopt
