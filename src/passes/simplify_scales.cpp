// scale(x, 1, 0)              ->  x                     exactly 1 and 0: a bias of 5e-7 may guard a division
// scale(scale(x))             ->  scale(x)
// scale(x, ScaleTensor: s)    ->  x * s + bias          when s is computed; prune-size-tensors takes a constant one
// x + 3, 3 - x, x * 3, x / 3  ->  scale(x)
//
// Only identities are removed from integer tensors, whose scale and bias Paddle truncates.
#include <cmath>

#include "passes/matching.h"
#include "passes/passes.h"

namespace pdopt {
namespace {

// Attributes are float32 in Paddle, and in the runtime's shaders.
bool fits_float(double number) { return number == 0 || std::isnormal(static_cast<float>(number)); }

bool multiply_by_scale_tensor(Rewriter& rewriter, Op& op) {
  Value* factor = op.input("ScaleTensor");
  if (element_count(factor->shape()) != 1) return false;
  factor = rewriter.reshape(factor, Shape(op.input()->rank() > 0 ? 1 : 0, 1));
  if (const DType dtype = op.input()->dtype(); factor->dtype() != dtype) {
    factor = rewriter.apply(ops::cast, factor, {{attr::out_dtype, dtype_code(dtype)}});
  }
  const double bias = op.attrs[attr::bias];
  const bool after = op.attrs[attr::bias_after_scale];
  Value* product = rewriter.product(rewriter.scale(op.input(), 1, after ? 0 : bias), factor);
  return rewriter.replace(op, rewriter.scale(product, 1, after ? bias : 0));
}

bool simplify_scale(Rewriter& rewriter, Op& op) {
  if (op.input("ScaleTensor")) return multiply_by_scale_tensor(rewriter, op);
  const Affine outer = affine_of(op);
  if (outer.factor == 1 && outer.bias == 0) return rewriter.replace(op, op.input());
  const Op* before = sole_producer_of(op.input(), ops::scale);
  if (!before || op.result()->dtype() != DType::kFloat32) return false;
  const Affine inner = affine_of(*before);
  const Affine merged{inner.factor * outer.factor, inner.bias * outer.factor + outer.bias};
  if (!fits_float(merged.factor) || !fits_float(merged.bias)) return false;
  return rewriter.replace(op, rewriter.scale(before->input(), merged.factor, merged.bias));
}

// 49 * (1 / 49) is a little less than 1, which matters once it is rounded.
bool is_rounded_quotient(const Op& op) {
  const auto rounds = [](const Use& use) {
    return use.op->is(ops::floor, ops::ceil, ops::round, ops::trunc, ops::cast);
  };
  return op.type == ops::elementwise_div && std::ranges::any_of(op.result()->uses, rounds);
}

bool scale_from_arithmetic(Rewriter& rewriter, Op& op) {
  if (!is_basic_arithmetic(op) || is_rounded_quotient(op)) return false;
  for (const bool scalar_first : {false, true}) {
    Value* x = op.input(scalar_first ? SlotName("Y") : "X");
    const Value* scalar = op.input(scalar_first ? SlotName("X") : "Y");
    const Shape& shape = op.result()->shape();
    if (x->dtype() != DType::kFloat32 || op.result()->dtype() != DType::kFloat32 ||
        element_count(scalar->shape()) != 1 || (x->shape() != shape && !is_static(shape)) ||
        (scalar_first && op.type == ops::elementwise_div)) {
      continue;
    }
    const std::optional<double> value = uniform_value(scalar);
    if (!value) {
      if (scalar->unread_weight) rewriter.may_change_weights();  // Reports the rewrite as skipped.
      continue;
    }
    const Affine affine = affine_of(op.type, *value, scalar_first);
    if (!fits_float(affine.factor) || !fits_float(affine.bias)) continue;
    return rewriter.replace(op, rewriter.reshape(rewriter.scale(x, affine.factor, affine.bias), shape));
  }
  return false;
}

}  // namespace

bool simplify_scales(Rewriter& rewriter, Op& op) {
  return op.type == ops::scale ? simplify_scale(rewriter, op) : scale_from_arithmetic(rewriter, op);
}

}  // namespace pdopt
