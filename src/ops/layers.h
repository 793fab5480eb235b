// The weights of convolutions and matrix products, packed for the tuned kernels. The evaluator packs them for one call,
// and the engine keeps them.
#pragma once

#include "kernels/convolution.h"
#include "ops/geometry.h"

namespace pdopt {

// A layer's bias as the kernels want it: zeros if there is none, and with room to read past its end.
Tensor padded_bias(const Tensor* bias, int64_t count);

class PackedMatrix {
 public:
  // `values` is [depth, columns], or [columns, depth] if it is transposed.
  PackedMatrix(const float* values, int64_t depth, int64_t columns, bool is_transposed = false);

  kernels::Packed packed() const { return {values_.floats().data(), depth_, columns_}; }
  // Writes the product of `left` and this matrix, plus a padded bias. Both have their rows end to end.
  void multiply(const float* left, int64_t rows, const Tensor& bias, float* out) const;

 private:
  kernels::Index depth_;
  kernels::Index columns_;
  Tensor values_;
};

// The method that suits a convolution of any size, and rounds as a plain sum does.
const kernels::ConvolutionMethod& exact_method(OpType type, const Attributes& attrs, const Shape& filter);

class PackedFilter {
 public:
  PackedFilter(OpType type, const Attributes& attrs, const Tensor& filter, const kernels::ConvolutionMethod& method);

  const kernels::ConvolutionMethod& method() const { return *method_; }
  // The whole convolution, for the sizes of one call.
  kernels::Convolution sized(const Call& call, const Shape& result) const;

 private:
  const kernels::ConvolutionMethod* method_;
  kernels::Convolution unsized_;
  Tensor values_;
};

inline Window window_along(const Call& call, size_t side) {
  return window_of(call.attrs, side, call.shape()[2 + side], call.shape("Filter")[2 + side]);
}

// The order of axes that moves the channels from second to last.
Ints channels_last(int64_t rank);

}  // namespace pdopt
