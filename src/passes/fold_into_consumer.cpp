// conv(x * s + t, w)  ->  conv(x, w', b')
//
// For any op that scales and shifts each channel, before the one layer that reads it. A shift cannot be folded into a
// layer with padding, whose zeros would not be shifted.
#include <algorithm>
#include <cmath>

#include "passes/linear_layer.h"
#include "passes/matching.h"
#include "passes/passes.h"

namespace pdopt {
namespace {

// A large shift cancels a large input. Done after the sum rather than before it, that would lose the digits that
// matter.
bool shifts_far(const ChannelAffine& affine) {
  return std::ranges::any_of(affine.biases, [](double bias) { return std::abs(bias) > 256; });
}

}  // namespace

bool fold_into_consumer(Rewriter& rewriter, Op& op) {
  const std::optional<LinearLayer> layer = LinearLayer::of(op);
  if (!layer || op.input()->uses.size() != 1 || !op.input()->producer) return false;
  const std::optional<ChannelAffine> affine = as_channel_affine(*op.input()->producer);
  if (!affine || affine->axis.value_or(layer->channel_axis()) != layer->channel_axis() || shifts_far(*affine) ||
      (affine->shifts() && !layer->sees_no_padding()) || (affine->scales() && layer->shares_large_kernel()) ||
      !rewriter.may_change_weights()) {
    return false;
  }
  Floats bias = layer->bias();
  if (affine->shifts()) {
    const Floats gain = layer->response_to(affine->biases);
    std::ranges::transform(bias, gain, bias.begin(), std::plus());
  }
  std::optional<Tensor> kernel;
  if (affine->scales()) kernel = layer->kernel_scaled(affine->factors, LinearLayer::Side::kInputs);
  return rewriter.replace(
      op, layer->rebuilt(rewriter, affine->input, kernel ? &*kernel : nullptr, layer->bias_weight(rewriter, bias)));
}

}  // namespace pdopt
