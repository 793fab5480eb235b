#include "ops/layers.h"

#include <algorithm>
#include <cmath>

#include "kernels/int8_product.h"
#include "ops/copying.h"
#include "ops/inference.h"

namespace pdopt {
namespace {

using kernels::Index;

Tensor floats_to_be_filled(Index count) { return Tensor::to_be_filled({DType::kFloat32, {count}}); }

// An image has only the last two of a volume's sides.
kernels::Side& side_of(kernels::Convolution& convolution, int64_t side, int64_t sides) {
  return side == sides - 1 ? convolution.columns : side == sides - 2 ? convolution.rows : convolution.layers;
}

// A matrix is a filter with one tap.
Tensor packed_codes(const Int8Weight& weight, bool outputs_are_first) {
  const Shape& shape = weight.codes.shape();
  const auto taps = static_cast<Index>(element_count(shape, 2, rank(shape)));
  const auto first = static_cast<Index>(shape[0]);
  const auto second = static_cast<Index>(shape[1]);
  const int8_t* values = weight.codes.values<int8_t>().data();
  const float* of_first = weight.first_scales.floats().data();
  const float* of_second = weight.second_scales.floats().data();
  const kernels::Codes codes =
      outputs_are_first ? kernels::Codes{values, first, second * taps, second, taps, taps, 1, of_second, of_first}
                        : kernels::Codes{values, second, 1, first, second, 1, 0, of_first, of_second};
  Tensor packed = floats_to_be_filled(kernels::int8_packed_size(codes.rows * taps, codes.columns));
  kernels::pack_int8(codes, packed.mutable_floats().data());
  return packed;
}

}  // namespace

SlotName weight_slot(const OpSpec& layer) {
  return layer.is(ops::fc) ? SlotName("W") : layer.is(ops::matmul_v2) ? SlotName("Y") : "Filter";
}

bool pays_for_winograd(const Op& layer) {
  if (layer.type != ops::conv2d) return false;
  const Shape& filter = layer.input("Filter")->shape();
  constexpr int64_t kLeastChannels = 8;
  // With fewer tiles, reading four times the weights takes longer than the multiplications that it saves.
  constexpr int64_t kLeastTiles = 12;
  // What an open side is taken to be. Layers with many channels lie deep in a network, where the images are small.
  const int64_t usual_side = filter[0] * filter[1] > 256 * 512 ? 8 : 32;
  if (filter[2] != 3 || filter[3] != 3 || std::min(filter[0], filter[1]) < kLeastChannels ||
      layer.attrs[attr::groups] != 1 || layer.attrs[attr::strides] != Ints{1, 1} ||
      layer.attrs[attr::dilations] != Ints{1, 1}) {
    return false;
  }
  double pixels = 1;
  double tiles = 1;
  for (const int64_t size : std::span(layer.result()->shape()).subspan(2)) {
    pixels *= static_cast<double>(is_known(size) ? size : usual_side);
    tiles *= std::ceil(static_cast<double>(is_known(size) ? size : usual_side) / kernels::kWinogradTile);
  }
  // A tile costs as much as four pixels, and more with its transforms.
  return tiles >= kLeastTiles && pixels >= 7 * tiles;
}

bool pays_for_int8(const Op& layer) {
  if (!layer.is(ops::conv2d, ops::fc, ops::matmul_v2) || layer.input()->dtype() != DType::kFloat32) return false;
  const Shape& weight = layer.input(weight_slot(layer))->shape();
  const bool suits = layer.is(ops::conv2d) ? layer.attrs[attr::groups] == 1 && !pays_for_winograd(layer)
                                           : rank(weight) == 2 && !layer.attrs.get_or(attr::trans_x, false);
  if (!suits || element_count(weight) <= 0) return false;
  const int64_t columns = weight[layer.is(ops::conv2d) || layer.attrs.get_or(attr::trans_y, false) ? 0 : 1];
  const int64_t depth = element_count(weight) / columns;
  // Rounding a row and scaling its sums cost about as much as 24 multiplications for each value.
  return depth * columns >= 24 * (depth + columns) && depth <= kernels::kDeepestInt8;
}

Result<Tensor> run_in_int8(const Op& layer, const Tensor& x, const Int8Weight& weight) {
  Call call{layer.type, layer.attrs};
  for (const auto& [slot, value, use] : layer.inputs) {
    if (slot == "Bias" && !value->data) return error("cannot-evaluate", "its bias is not a weight");
    call.arguments.push_back(slot == "X" ? Call::Argument{slot, &x.type(), &x}
                                         : Call::Argument{slot, &value->type, value->data ? &*value->data : nullptr});
  }
  const TensorType type = TRY(result_types(layer, call)).front();
  if (element_count(type.shape) == 0) return Tensor(type);
  if (layer.is(ops::conv2d)) return PackedFilter(weight).convolve(call, type.shape);
  Tensor result = Tensor::to_be_filled(type);
  PackedMatrix(weight, layer.attrs.get_or(attr::trans_y, false))
      .multiply(x.floats().data(), result.size() / type.shape.back(),
                padded_bias(call.has("Bias") ? &call.tensor("Bias") : nullptr, type.shape.back()),
                result.mutable_floats().data());
  return result;
}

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

PackedMatrix::PackedMatrix(const Int8Weight& weight, bool is_transposed)
    : depth_(static_cast<Index>(weight.codes.shape()[is_transposed ? 1 : 0])),
      columns_(static_cast<Index>(weight.codes.shape()[is_transposed ? 0 : 1])),
      is_int8_(true),
      values_(packed_codes(weight, is_transposed)) {}

void PackedMatrix::multiply(const float* left, int64_t rows, const Tensor& bias, float* out) const {
  const auto count = static_cast<Index>(rows);
  const kernels::Workload work = kernels::product_workload(count, packed());
  std::vector<float> scratch(work.scratch);
  kernels::multiply({left, depth_}, count, packed(), {bias.floats().data()}, {out, columns_}, work.all(),
                    scratch.data());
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

PackedFilter::PackedFilter(const Int8Weight& weight)
    : method_(&kernels::kByPatches), values_(packed_codes(weight, true)) {
  const auto size = [&](size_t axis) { return static_cast<Index>(weight.codes.shape()[axis]); };
  unsized_ = {.rows = {.taps = size(2)},
              .columns = {.taps = size(3)},
              .channels = size(1),
              .filters = size(0),
              .weights = values_.floats().data(),
              .is_int8 = true};
}

Tensor PackedFilter::convolve(const Call& call, const Shape& result) const {
  const kernels::Convolution convolution = sized(call, result);
  const kernels::Workload work = method_->workload(convolution);
  const Tensor bias = padded_bias(call.has("Bias") ? &call.tensor("Bias") : nullptr, result[1]);
  const Tensor x = transposed(call.tensor(), channels_last(rank(result)));
  Tensor out = Tensor::to_be_filled({DType::kFloat32, {result[0], element_count(result, 2, rank(result)), result[1]}});
  Tensor scratch = floats_to_be_filled(work.scratch);
  method_->run(convolution, {x.floats().data(), convolution.groups * convolution.channels}, {bias.floats().data()},
               {out.mutable_floats().data(), convolution.groups * convolution.filters}, work.all(),
               scratch.mutable_floats().data());
  return transposed(out, {0, 2, 1}).reshaped(result);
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
