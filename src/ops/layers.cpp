#include "ops/layers.h"

#include <algorithm>

namespace pdopt {
namespace {

using kernels::Index;

Tensor floats_to_be_filled(Index count) { return Tensor::to_be_filled({DType::kFloat32, {count}}); }

// An image has only the last two of a volume's sides.
kernels::Side& side_of(kernels::Convolution& convolution, int64_t side, int64_t sides) {
  return side == sides - 1 ? convolution.columns : side == sides - 2 ? convolution.rows : convolution.layers;
}

}  // namespace

Tensor padded_bias(const Tensor* bias, int64_t count) {
  Tensor padded({DType::kFloat32, {count + kernels::kPanel}});
  if (bias) std::ranges::copy(bias->floats(), padded.mutable_floats().begin());
  return padded;
}

PackedMatrix::PackedMatrix(const float* values, int64_t depth, int64_t columns, bool is_transposed)
    : depth_(static_cast<Index>(depth)),
      columns_(static_cast<Index>(columns)),
      values_(floats_to_be_filled(kernels::packed_size(depth_, columns_))) {
  kernels::pack({values, columns_, is_transposed ? depth_ : 1, depth_, is_transposed ? 1 : columns_},
                values_.mutable_floats().data());
}

void PackedMatrix::multiply(const float* left, int64_t rows, const Tensor& bias, float* out) const {
  const auto count = static_cast<Index>(rows);
  kernels::multiply({left, depth_}, count, packed(), {bias.floats().data()}, {out, columns_},
                    kernels::product_workload(count, packed()).all());
}

const kernels::ConvolutionMethod& exact_method(OpType type, const Attributes& attrs, const Shape& filter) {
  if (has_trait(type, Trait::kTransposed)) return kernels::kTransposed;
  const bool is_depthwise = type == ops::conv2d && filter[0] == attrs[attr::groups] && filter[1] == 1;
  return is_depthwise && filter[0] >= 4 ? kernels::kDepthwise : kernels::kByPatches;
}

PackedFilter::PackedFilter(OpType type, const Attributes& attrs, const Tensor& filter,
                           const kernels::ConvolutionMethod& method)
    : method_(&method) {
  const Shape& shape = filter.shape();
  unsized_.groups = static_cast<Index>(attrs[attr::groups]);
  unsized_.filters = static_cast<Index>(shape[0] / unsized_.groups);
  unsized_.channels = static_cast<Index>(shape[1]);
  if (has_trait(type, Trait::kTransposed)) std::swap(unsized_.filters, unsized_.channels);
  for (int64_t side = 0; side + 2 < rank(shape); ++side)
    side_of(unsized_, side, rank(shape) - 2).taps = static_cast<Index>(shape[2 + side]);
  values_ = floats_to_be_filled(method.packed_size(unsized_));
  method.pack(unsized_, filter.floats().data(), values_.mutable_floats().data());
  unsized_.weights = values_.floats().data();
}

kernels::Convolution PackedFilter::sized(const Call& call, const Shape& result) const {
  const auto index = [](int64_t number) { return static_cast<Index>(number); };
  kernels::Convolution convolution = unsized_;
  convolution.batch = index(result[0]);
  for (int64_t side = 0; side + 2 < rank(result); ++side) {
    const Window window = window_along(call, side);
    side_of(convolution, side, rank(result) - 2) = {
        index(call.shape()[2 + side]), index(result[2 + side]), index(window.size),
        index(window.stride),          index(window.dilation),  index(window.before)};
  }
  return convolution;
}

Ints channels_last(int64_t rank) {
  Ints order = iota(rank);
  std::rotate(order.begin() + 1, order.begin() + 2, order.end());
  return order;
}

}  // namespace pdopt
