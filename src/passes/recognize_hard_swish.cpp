// x * relu6(x + 3) / 6                  ->  hard_swish(x)
// x * hard_sigmoid(x, 1/6, 1/2)         ->  hard_swish(x)
//
// The clamp may be a clip, and the division may be anywhere: a factor that follows ends up in hard_swish's `scale`.
#include <cmath>

#include "passes/matching.h"
#include "passes/passes.h"

namespace pdopt {
namespace {

// min(max(0, input), threshold).
struct Clamp {
  Scaled input;
  double threshold;
};

std::optional<Clamp> as_clamp(const Value* value) {
  const Op* op = sole_producer_of(value, {ops::relu6, ops::clip, ops::hard_sigmoid});
  if (!op || (op->type == ops::clip && op->attrs[attr::min] != 0)) return std::nullopt;
  if (op->type == ops::hard_sigmoid) return Clamp{{op->input(), {op->attrs[attr::slope], op->attrs[attr::offset]}}, 1};
  return Clamp{through_scale(op->input()), op->attrs[op->type == ops::clip ? attr::max : attr::threshold]};
}

// 1 / 0.1666667 is meant to be 6.
double tidied(double number) {
  return std::abs(number - std::round(number)) < 1e-6 * std::abs(number) ? std::round(number) : number;
}

Value* hard_swish(Rewriter& rewriter, Value* x, double offset, double threshold, double divisor) {
  return rewriter.apply(
      ops::hard_swish, x,
      {{attr::offset, tidied(offset)}, {attr::threshold, tidied(threshold)}, {attr::scale, tidied(divisor)}});
}

bool recognize_product(Rewriter& rewriter, Op& op) {
  for (const bool gate_first : {false, true}) {
    Value* other = op.input(gate_first ? SlotName("Y") : "X");
    const Value* gate = op.input(gate_first ? SlotName("X") : "Y");
    const Op* gate_scale = sole_producer_of(gate, ops::scale);
    const Affine after = gate_scale ? affine_of(*gate_scale) : Affine{};
    const std::optional<Clamp> clamp = as_clamp(gate_scale ? gate_scale->input() : gate);
    if (!clamp || after.bias != 0) continue;
    const auto& [x, inside] = clamp->input;
    const Scaled multiplier = other == x ? Scaled{x, {}} : through_scale(other);
    const double factor = inside.factor * after.factor * multiplier.by.factor;
    if (multiplier.source != x || multiplier.by.bias != 0 || !(inside.factor > 0) || !std::isnormal(factor)) continue;
    return rewriter.replace(
        op, hard_swish(rewriter, x, inside.bias / inside.factor, clamp->threshold / inside.factor, 1 / factor));
  }
  return false;
}

bool absorb_division(Rewriter& rewriter, Op& op) {
  const Op* before = sole_producer_of(op.input(), ops::hard_swish);
  if (!before || has_attribute_operands(op)) return false;
  const Affine after = affine_of(op);
  const double threshold = before->attrs[attr::threshold];
  // Only where it completes the usual form, which other targets have an op for.
  if (after.bias != 0 || tidied(before->attrs[attr::scale] / after.factor) != threshold) return false;
  return rewriter.replace(op, hard_swish(rewriter, before->input(), before->attrs[attr::offset], threshold, threshold));
}

}  // namespace

bool recognize_hard_swish(Rewriter& rewriter, Op& op) {
  if (op.result()->dtype() != DType::kFloat32) return false;
  if (op.type == ops::elementwise_mul) return recognize_product(rewriter, op);
  return op.type == ops::scale && absorb_division(rewriter, op);
}

}  // namespace pdopt
