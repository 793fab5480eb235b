// conv(x, a) + conv(x, b)     ->  conv(x, a + b)
// conv(x, a) + batch_norm(x)  ->  conv(x, a + factors)
//
// Networks such as RepVGG and PP-LCNetV3 train with parallel branches, and are often exported before those are merged.
// The smaller kernel is placed within the larger where it meets the same inputs.
#include <array>

#include "ops/geometry.h"
#include "passes/linear_layer.h"
#include "passes/matching.h"
#include "passes/passes.h"

namespace pdopt {
namespace {

using Windows = std::array<Window, 2>;
using Corner = std::array<int64_t, 2>;

constexpr Windows kOwnPosition{{{1, 1, 1, 0, 0}, {1, 1, 1, 0, 0}}};

const Op* mergeable_conv(const Value* value) {
  const Op* conv = sole_producer_of(value, ops::conv2d);
  const std::optional<LinearLayer> layer = conv ? LinearLayer::of(*conv) : std::nullopt;
  return layer && !layer->shares_large_kernel() && conv->attrs[attr::padding_algorithm] != "SAME" ? conv : nullptr;
}

Windows windows_of(const Op& conv) {
  const Shape& kernel = conv.input("Filter")->shape();
  return {window_of(conv.attrs, 0, kUnknown, kernel[2]), window_of(conv.attrs, 1, kUnknown, kernel[3])};
}

// Where the small kernel starts within the large one, if it fits.
std::optional<Corner> corner_within(const Windows& large, const Windows& small) {
  Corner corner{};
  for (const size_t side : {0, 1}) {
    const Window &outer = large[side], &inner = small[side];
    const int64_t before = outer.before - inner.before, after = outer.after - inner.after;
    const bool is_in_step = outer.stride == inner.stride && (inner.size == 1 || outer.dilation == inner.dilation);
    if (!is_in_step || before < 0 || after < 0 || before % outer.dilation != 0 ||
        before + inner.extent() + after != outer.extent())
      return std::nullopt;
    corner[side] = before / outer.dilation;
  }
  return corner;
}

bool add_branch(Rewriter& rewriter, Op& sum, const Op& conv, const Tensor& small, Corner corner, Floats biases) {
  const LinearLayer layer = *LinearLayer::of(conv);
  Tensor kernel = layer.kernel_scaled({1}, LinearLayer::Side::kOutputs);
  const int64_t height = kernel.shape()[2], width = kernel.shape()[3];
  const int64_t rows = small.shape()[2], columns = small.shape()[3];
  const std::span<float> weights = kernel.mutable_floats();
  for (int64_t i = 0; i < small.size(); ++i) {
    const int64_t plane = i / (rows * columns), row = corner[0] + i / columns % rows, column = corner[1] + i % columns;
    weights[(plane * height + row) * width + column] += small.floats()[i];
  }
  const Floats own = layer.bias();
  for (size_t i = 0; i < biases.size(); ++i) biases[i] += own[i];
  return rewriter.replace(sum, layer.rebuilt(rewriter, conv.input(), &kernel, layer.bias_weight(rewriter, biases)));
}

bool add_conv(Rewriter& rewriter, Op& sum, const Op& conv, const Op& other) {
  if (other.input() != conv.input() || other.attrs[attr::groups] != conv.attrs[attr::groups] ||
      other.input("Filter")->shape()[0] != conv.input("Filter")->shape()[0])
    return false;
  const std::optional<Corner> corner = corner_within(windows_of(conv), windows_of(other));
  return corner && rewriter.may_change_weights() &&
         add_branch(rewriter, sum, conv, *other.input("Filter")->data, *corner, LinearLayer::of(other)->bias());
}

bool add_affine(Rewriter& rewriter, Op& sum, const Op& conv, const ChannelAffine& affine) {
  const int64_t channels = conv.input("Filter")->shape()[0], group = conv.input("Filter")->shape()[1];
  if (affine.input != conv.input() || affine.axis.value_or(1) != 1 || affine.input->shape()[1] != channels)
    return false;
  const std::optional<Corner> corner = corner_within(windows_of(conv), kOwnPosition);
  if (!corner || !rewriter.may_change_weights()) return false;
  Tensor diagonal({DType::kFloat32, {channels, group, 1, 1}});
  Floats biases;
  for (int64_t channel = 0; channel < channels; ++channel) {
    diagonal.set(channel * group + channel % group, affine.factor(channel));
    biases.push_back(affine.bias(channel));
  }
  return add_branch(rewriter, sum, conv, diagonal, *corner, std::move(biases));
}

bool merge_into(Rewriter& rewriter, Op& sum, const Value* host, const Value* branch) {
  const Op* conv = mergeable_conv(host);
  if (!conv || !branch->producer || branch->uses.size() != 1 || branch->rank() != host->rank()) return false;
  if (const Op* other = mergeable_conv(branch)) return add_conv(rewriter, sum, *conv, *other);
  if (branch->producer->input() != conv->input()) return false;
  const std::optional<ChannelAffine> affine = as_channel_affine(*branch->producer);
  return affine && add_affine(rewriter, sum, *conv, *affine);
}

}  // namespace

bool merge_parallel_convs(Rewriter& rewriter, Op& op) {
  return op.type == ops::elementwise_add &&
         (merge_into(rewriter, op, op.input(), op.input("Y")) || merge_into(rewriter, op, op.input("Y"), op.input()));
}

}  // namespace pdopt
