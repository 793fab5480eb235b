#include "engine/steps/steps.h"

namespace pdopt::engine {

bool plan_tuned(Planner& planner, Node& node) {
  const Op& op = node.op;
  if (has_trait(&op, Trait::kReshapes) || op.is(ops::transpose2, ops::slice, ops::split, ops::expand_v2))
    return plan_view(planner, node);
  if (op.is(ops::concat, ops::stack)) return plan_join(planner, node);
  if (op.is(ops::shuffle_channel, ops::pixel_shuffle, ops::pixel_unshuffle)) return plan_shuffle(planner, node);
  if (op.is(ops::gather)) return plan_gather(planner, node);
  if (op.is(ops::pad)) return plan_pad(planner, node);
  if (has_trait(&op, Trait::kPointwise | Trait::kBroadcasts) || op.is(ops::batch_norm))
    return plan_elementwise(planner, node);

  if (!op.input() || planner.type(op.input()).dtype != DType::kFloat32) return false;
  if (has_trait(&op, Trait::kConvolves)) return plan_convolution(planner, node);
  if (has_trait(&op, Trait::kLayer)) return plan_product(planner, node);
  if (has_trait(&op, Trait::kResizes)) return plan_resize(planner, node);
  if (op.is(ops::pool2d)) return plan_pool(planner, node);
  if (op.is(ops::reduce_sum, ops::reduce_mean, ops::reduce_max)) return plan_reduction(planner, node);
  if (op.is(ops::arg_max)) return plan_arg_max(planner, node);
  if (op.is(ops::softmax)) return plan_softmax(planner, node);
  if (op.is(ops::layer_norm)) return plan_layer_norm(planner, node);
  if (op.is(ops::group_norm, ops::instance_norm)) return plan_group_norm(planner, node);
  return false;
}

}  // namespace pdopt::engine
