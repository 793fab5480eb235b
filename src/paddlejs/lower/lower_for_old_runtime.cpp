// exp(x)                         ->  e ^ x
// conv2d_transpose(x, w, bias)   ->  conv2d_transpose(x, w) + bias
// x * y                          ->  the same between transposes, where the old runtime cannot address y
//
// The neutral passes would undo some of this, so it comes after their last run, and gives only ops that can be written.
#include <algorithm>
#include <numbers>

#include "ops/copying.h"
#include "paddlejs/faults/old_runtime.h"
#include "paddlejs/lower/lowerings.h"
#include "paddlejs/runtime/abilities.h"

namespace pdopt::paddlejs {
namespace {

Value* as_power(Rewriter& rewriter, Value* x) {
  const Shape one{1, 1, 1, 1};
  Value* base = rewriter.has_weights() ? rewriter.weight(Tensor::filled({DType::kFloat32, one}, std::numbers::e))
                                       : rewriter.full(one, std::numbers::e);
  return rewriter.combine(ops::elementwise_pow, base, x);
}

Value* with_bias_apart(Rewriter& rewriter, const Op& op) {
  OpSpec plain = op;
  plain.set_input("Bias", nullptr);
  Value* product = rewriter.add(std::move(plain))->result();
  return rewriter.sum(product, view(rewriter, op.input("Bias"), {1, product->shape()[1], 1, 1}));
}

// Null if no order of the axes suits.
Value* with_axes_reordered(Rewriter& rewriter, const Op& op) {
  Ints order = iota(4);
  const auto reordered_shape = [&](SlotName slot) {
    Shape shape;
    for (const int64_t axis : order) shape.push_back(op.input(slot)->shape()[axis]);
    return shape;
  };
  while (!suits_old_arithmetic(op.type, reordered_shape("X"), reordered_shape("Y"))) {
    if (!std::ranges::next_permutation(order).found) return nullptr;
  }
  const auto reordered = [&](Value* value) {
    if (element_count(value->shape()) == 1) return value;
    return value->data ? rewriter.weight(transposed(*value->data, order)) : rewriter.transpose(value, order);
  };
  Value* x = reordered(op.input("X"));
  Value* result = rewriter.combine(op.type, x, reordered(op.input("Y")));
  Ints back(4);
  for (const int64_t axis : iota(4)) back[order[axis]] = axis;
  return rewriter.transpose(result, back);
}

bool suits_only_last_runtime(const Op& op) {
  if (!op.is(ops::elementwise_add, ops::elementwise_sub, ops::elementwise_mul, ops::elementwise_div,
             ops::elementwise_pow))
    return false;
  const Shape& x = op.input("X")->shape();
  const Shape& y = op.input("Y")->shape();
  return operand_spelling(op.type, x, y) && !suits_old_arithmetic(op.type, x, y);
}

}  // namespace

bool lower_for_old_runtime(Rewriter& rewriter, Op& op) {
  Value* result = nullptr;
  if (op.type == ops::exp) result = as_power(rewriter, op.input());
  if (op.type == ops::conv2d_transpose && op.input("Bias")) result = with_bias_apart(rewriter, op);
  if (suits_only_last_runtime(op)) result = with_axes_reordered(rewriter, op);
  return result && rewriter.replace(op, result);
}

}  // namespace pdopt::paddlejs
