// The weights of convolutions and matrix products, packed for the tuned kernels. The evaluator packs them for one call,
// and the engine keeps them.
#pragma once

#include "kernels/convolution.h"
#include "ops/geometry.h"

namespace pdopt {

// A layer's bias as the kernels want it: zeros if there is none, and with room to read past its end.
Tensor padded_bias(const Tensor* bias, int64_t count);

// A layer's weight in int8: each value is its code times a scale for its place along each of the first two axes.
struct Int8Weight {
  Tensor codes;
  Tensor first_scales;
  Tensor second_scales;
};

// A reader spells such a weight as from_int8(codes, first scales) * second scales. If the file allows its layers to
// compute in int8, from_int8 gets this among its unknown attributes, which also keeps the passes from folding it.
inline constexpr Word kMayStayInt8 = "may_stay_int8";

// The slot of a layer's weight.
SlotName weight_slot(const OpSpec& layer);

// Whether Winograd's method is the fastest for this layer.
bool pays_for_winograd(const Op& layer);
// Whether the layer can compute in int8, and would be faster for it than in floats.
bool pays_for_int8(const Op& layer);
// What such a layer gives for `x` when it does.
Result<Tensor> run_in_int8(const Op& layer, const Tensor& x, const Int8Weight& weight);

class PackedMatrix {
 public:
  // `values` is [depth, columns], or [columns, depth] if it is transposed.
  PackedMatrix(const float* values, int64_t depth, int64_t columns, bool is_transposed = false);
  PackedMatrix(const Int8Weight& weight, bool is_transposed);

  kernels::Packed packed() const { return {values_.floats().data(), depth_, columns_, is_int8_}; }
  // Writes the product of `left` and this matrix, plus a padded bias. Both have their rows end to end.
  void multiply(const float* left, int64_t rows, const Tensor& bias, float* out) const;

 private:
  kernels::Index depth_;
  kernels::Index columns_;
  bool is_int8_ = false;
  Tensor values_;
};

// The method that suits a convolution of any size, and rounds as a plain sum does.
const kernels::ConvolutionMethod& exact_method(OpType type, const Attributes& attrs, const Shape& filter);

class PackedFilter {
 public:
  PackedFilter(OpType type, const Attributes& attrs, const Tensor& filter, const kernels::ConvolutionMethod& method);
  // For a conv2d in one group.
  explicit PackedFilter(const Int8Weight& weight);

  const kernels::ConvolutionMethod& method() const { return *method_; }
  // The whole convolution, for the sizes of one call.
  kernels::Convolution sized(const Call& call, const Shape& result) const;
  // Convolves the call's X, and adds its Bias. These and the result have their channels second.
  Tensor convolve(const Call& call, const Shape& result) const;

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
