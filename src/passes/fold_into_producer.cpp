// batch_norm(conv(x, w) + b)  ->  conv(x, w', b')
// matmul(x, w) + b            ->  fc(x, w, b)
//
// For any op that scales and shifts each channel, after a convolution or a product with a weight that nothing else
// reads. A kernel that other layers share is copied, unless it is large.
#include <algorithm>

#include "passes/linear_layer.h"
#include "passes/matching.h"
#include "passes/passes.h"

namespace pdopt {
namespace {

// Needs no values, so it works when the weights have not been read.
Value* addend_as_bias(Rewriter& rewriter, const Op& op, const LinearLayer& layer) {
  if (op.type != ops::elementwise_add || layer.has_bias()) return nullptr;
  Value* addend = op.input(op.input("X")->is_weight() ? SlotName("X") : "Y");
  if (element_count(addend->shape()) != layer.output_channels() || addend->dtype() != DType::kFloat32) return nullptr;
  return rewriter.reshape(addend, {layer.output_channels()});
}

}  // namespace

bool fold_into_producer(Rewriter& rewriter, Op& op) {
  const auto is_layer = [](const Operand& operand) {
    return sole_producer_of(operand.value, Trait::kLayer) != nullptr;
  };
  if (std::ranges::none_of(op.inputs, is_layer)) return false;
  const std::optional<ChannelAffine> affine = as_channel_affine(op);
  if (!affine || !is_layer({{}, affine->input})) return false;
  const Op& producer = *affine->input->producer;
  const std::optional<LinearLayer> layer = LinearLayer::of(producer);
  if (!layer || affine->axis.value_or(layer->channel_axis()) != layer->channel_axis()) return false;

  if (Value* bias = addend_as_bias(rewriter, op, *layer)) {
    return rewriter.replace(op, layer->rebuilt(rewriter, producer.input(), nullptr, bias));
  }
  if (!rewriter.may_change_weights() || (affine->scales() && layer->shares_large_kernel())) return false;
  Floats bias = layer->bias();
  for (int64_t channel = 0; channel < std::ssize(bias); ++channel) {
    bias[channel] = bias[channel] * affine->factor(channel) + affine->bias(channel);
  }
  std::optional<Tensor> kernel;
  if (affine->scales()) kernel = layer->kernel_scaled(affine->factors, LinearLayer::Side::kOutputs);
  return rewriter.replace(
      op, layer->rebuilt(rewriter, producer.input(), kernel ? &*kernel : nullptr, layer->bias_weight(rewriter, bias)));
}

}  // namespace pdopt
