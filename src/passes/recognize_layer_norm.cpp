// c = x - mean(x);  c / sqrt(mean(c * c) + epsilon)  ->  layer_norm(x)
// layer_norm(x) * weight + bias                      ->  layer_norm(x, weight, bias)
//
// Both means must be over the same last axes.
#include "ops/geometry.h"
#include "passes/matching.h"
#include "passes/passes.h"

namespace pdopt {
namespace {

// The first of the axes, if `mean` is over the last ones and keeps them.
std::optional<int64_t> first_axis_of(const Op* mean) {
  if (!mean || !mean->attrs[attr::keep_dim]) return std::nullopt;
  const Ints axes = reduced_axes(mean->attrs, mean->input()->rank());
  if (axes.empty() || axes.front() + std::ssize(axes) != mean->input()->rank()) return std::nullopt;
  return axes.front();
}

bool is_square_of(const Value* value, const Value* x) {
  const Op* op = sole_producer_of(value, {ops::square, ops::pow, ops::elementwise_mul});
  if (!op || op->input() != x) return false;
  return op->is(ops::elementwise_mul) ? op->input("Y") == x : op->attrs.get_or(attr::factor, 2.0) == 2;
}

bool recognize_standardizing(Rewriter& rewriter, Op& op) {
  const Op* root = sole_producer_of(op.input("Y"), op.is(ops::elementwise_div) ? ops::sqrt : ops::rsqrt);
  const Op* centring = producer_of(op.input(), ops::elementwise_sub);
  if (!root || !centring) return false;
  const auto [variance, shift] = through_scale(root->input());
  const Op* of_squares = sole_producer_of(variance, ops::reduce_mean);
  const Op* of_values = producer_of(centring->input("Y"), ops::reduce_mean);
  const std::optional<int64_t> axis = first_axis_of(of_values);
  if (!axis || axis != first_axis_of(of_squares) || shift.factor != 1 || shift.bias < 0 ||
      of_values->input() != centring->input() || !is_square_of(of_squares->input(), op.input())) {
    return false;
  }
  return rewriter.replace(op, rewriter.apply(ops::layer_norm, centring->input(),
                                             {{attr::epsilon, shift.bias}, {attr::begin_norm_axis, *axis}}));
}

bool absorb_weight(Rewriter& rewriter, Op& op) {
  const bool weight_first = op.input()->is_weight();
  Value* weight = op.input(weight_first ? SlotName("X") : "Y");
  const Op* norm = sole_producer_of(op.input(weight_first ? SlotName("Y") : "X"), ops::layer_norm);
  const SlotName slot = op.is(ops::elementwise_mul) ? SlotName("Scale") : "Bias";
  if (!norm || !weight->is_weight() || norm->input("Bias") || norm->input(slot)) return false;
  const Shape& shape = norm->result()->shape();
  const Shape normalized(shape.begin() + from_front(norm->attrs[attr::begin_norm_axis], rank(shape)), shape.end());
  if (weight->dtype() != DType::kFloat32 || weight->rank() > rank(shape) ||
      without_leading_ones(weight->shape()) != without_leading_ones(normalized)) {
    return false;
  }
  OpSpec spec = *norm;
  spec.set_input(slot, rewriter.reshape(weight, {element_count(weight->shape())}));
  return rewriter.replace(op, std::move(spec));
}

}  // namespace

bool recognize_layer_norm(Rewriter& rewriter, Op& op) {
  if (op.result()->dtype() != DType::kFloat32) return false;
  return (op.is(ops::elementwise_div, ops::elementwise_mul) && recognize_standardizing(rewriter, op)) ||
         (op.is(ops::elementwise_mul, ops::elementwise_add) && absorb_weight(rewriter, op));
}

}  // namespace pdopt
