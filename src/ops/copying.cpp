#include "ops/copying.h"

#include "ops/family.h"

namespace pdopt {
namespace {

void copy_row(const uint8_t* source, int64_t stride, int64_t count, int64_t width, uint8_t* target) {
  if (stride == 1) {
    std::memcpy(target, source, count * width);
  } else if (width == sizeof(float)) {  // A constant size turns the copy into a plain load and store.
    for (int64_t i = 0; i < count; ++i) std::memcpy(target + i * width, source + i * stride * width, sizeof(float));
  } else {
    for (int64_t i = 0; i < count; ++i) std::memcpy(target + i * width, source + i * stride * width, width);
  }
}

}  // namespace

void copy_strided(const Tensor& source, const Shape& shape, const Ints& strides, int64_t offset, Tensor& target) {
  const auto width = static_cast<int64_t>(element_size(source.dtype()));
  const int64_t row = shape.empty() ? 1 : shape.back();
  const int64_t step = shape.empty() ? 1 : strides.back();
  Ints index(shape.size());
  for (int64_t done = 0, total = target.size(); done < total; done += row) {
    copy_row(source.bytes().data() + offset * width, step, row, width, target.mutable_bytes() + done * width);
    for (int64_t axis = rank(shape) - 2; axis >= 0; --axis) {
      offset += strides[axis];
      if (++index[axis] < shape[axis]) break;
      offset -= strides[axis] * shape[axis];
      index[axis] = 0;
    }
  }
}

Tensor transposed(const Tensor& source, const Ints& order) {
  const Ints source_strides = strides_of(source.shape());
  Shape shape;
  Ints strides;
  for (const int64_t axis : order) {
    shape.push_back(source.shape()[axis]);
    strides.push_back(source_strides[axis]);
  }
  Tensor target({source.dtype(), shape});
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
  Tensor target({source.dtype(), shape});
  copy_strided(source, shape, broadcast_strides(source.shape(), shape), 0, target);
  return target;
}

Tensor taken(const Tensor& source, int64_t axis, const Ints& positions, double filler) {
  const AroundAxis around(source.shape(), axis);
  const Tensor filling = Tensor::filled({source.dtype(), {around.inner}}, filler);
  const auto run = static_cast<int64_t>(filling.bytes().size());
  Tensor target({source.dtype(), with_dim(source.shape(), axis, std::ssize(positions))});
  uint8_t* next = target.mutable_bytes();
  for (int64_t outer = 0; outer < around.outer; ++outer) {
    const uint8_t* block = source.bytes().data() + outer * around.size * run;
    for (const int64_t position : positions) {
      std::memcpy(next, position < 0 ? filling.bytes().data() : block + position * run, run);
      next += run;
    }
  }
  return target;
}

}  // namespace pdopt
