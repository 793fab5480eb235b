// batch_norm(concat(conv(a), conv(b)))  ->  concat(conv(a) * f1 + b1, conv(b) * f2 + b2)
// batch_norm(split(conv(x))[1])         ->  split(conv(x) * f + b)[1]
//
// For any op that scales and shifts each channel, where nothing else reads what it is given and only layers make that.
// fold-into-producer then takes the factors and the biases into those layers.
#include <algorithm>

#include "ops/geometry.h"
#include "passes/linear_layer.h"
#include "passes/matching.h"
#include "passes/passes.h"

namespace pdopt {
namespace {

bool can_take_factors(const Value* value, int64_t axis) {
  const Op* maker = sole_producer_of(value, Trait::kLayer);
  const std::optional<LinearLayer> layer = maker ? LinearLayer::of(*maker) : std::nullopt;
  return layer && layer->channel_axis() == axis && !layer->shares_large_kernel();
}

// Channel i of x gets what the affine does to its channel `first + i`, if it has one.
Value* with_affine(Rewriter& rewriter, Value* x, const ChannelAffine& affine, int64_t first) {
  const int64_t axis = *affine.axis;
  const auto spread = [&](const Floats& numbers, double neutral) {
    Tensor tensor =
        Tensor::filled({DType::kFloat32, with_dim(Shape(x->rank() - axis, 1), 0, x->shape()[axis])}, neutral);
    for (int64_t i = std::max<int64_t>(-first, 0); i < tensor.size() && first + i < std::ssize(numbers); ++i)
      tensor.set(i, numbers[first + i]);
    return rewriter.weight(tensor);
  };
  return rewriter.sum(rewriter.product(x, spread(affine.factors, 1)), spread(affine.biases, 0));
}

bool fold_through_concat(Rewriter& rewriter, Op& op, const Op& concat, const ChannelAffine& affine) {
  Values parts = concat.input_list();
  const auto takes_factors = [&](const Value* part) { return can_take_factors(part, *affine.axis); };
  if (!std::ranges::all_of(parts, takes_factors) || !rewriter.may_change_weights()) return false;
  int64_t first = 0;
  for (Value*& part : parts) {
    part = with_affine(rewriter, part, affine, first);
    first += part->shape()[*affine.axis];
  }
  return rewriter.replace(op, rewriter.concat(parts, *affine.axis));
}

bool fold_through_split(Rewriter& rewriter, Op& op, Op& split, const ChannelAffine& affine) {
  if (!can_take_factors(split.input(), *affine.axis) || !rewriter.may_change_weights()) return false;
  const size_t index = std::ranges::find(split.results, affine.input) - split.results.begin();
  int64_t first = 0;
  for (size_t i = 0; i < index; ++i) first -= split.results[i]->shape()[*affine.axis];
  OpSpec spec = split;
  spec.set_input("X", with_affine(rewriter, split.input(), affine, first));
  Values parts = rewriter.add(std::move(spec))->results;
  Value* own = std::exchange(parts[index], nullptr);
  rewriter.replace(op, own);
  return split.erased || rewriter.replace(split, parts);
}

}  // namespace

bool fold_through_joins(Rewriter& rewriter, Op& op) {
  const auto is_joint = [](const Operand& operand) {
    return sole_producer_of(operand.value, {ops::concat, ops::split}) != nullptr;
  };
  if (std::ranges::none_of(op.inputs, is_joint)) return false;
  const std::optional<ChannelAffine> affine = as_channel_affine(op);
  if (!affine || !affine->axis || !is_joint({{}, affine->input})) return false;
  Op& joint = *affine->input->producer;
  if (from_front(joint.attrs[attr::axis], affine->input->rank()) != affine->axis) return false;
  return joint.type == ops::concat ? fold_through_concat(rewriter, op, joint, *affine)
                                   : fold_through_split(rewriter, op, joint, *affine);
}

}  // namespace pdopt
