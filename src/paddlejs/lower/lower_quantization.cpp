// The runtime has no integers, so quantized weights become floats again, and activations are rounded as floats.
#include "ops/geometry.h"
#include "paddlejs/lower/lowerings.h"
#include "passes/passes.h"

namespace pdopt::paddlejs {
namespace {

Value* steps_of(Builder& builder, const Op& op) {
  Value* steps = op.input("Step");
  if (element_count(steps->shape()) == 1) return builder.reshape(steps, {});
  const int64_t dims = op.input()->rank();
  return builder.reshape(steps,
                         with_dim(Shape(dims - from_front(op.attrs[attr::axis], dims), 1), 0, steps->shape()[0]));
}

// The nearest whole number, and the even one of two, is floor(x / 2 + 1/4) + ceil(x / 2 - 1/4). Within the range of
// int8 a shift makes both terms positive, so that truncating rounds them down.
Value* nearest_code(Builder& builder, Value* x) {
  Value* shifted = builder.apply(ops::relu6, builder.scale(x, 1, 128), {{attr::threshold, 255.0}});
  return builder.difference(builder.apply(ops::trunc, builder.scale(shifted, 0.5, 0.25)),
                            builder.apply(ops::trunc, builder.scale(shifted, -0.5, 128.25)));
}

}  // namespace

bool lower_quantization(Rewriter& rewriter, Op& op) {
  Value* x = op.input();
  if (!op.is(ops::to_int8, ops::from_int8) || !is_static(op.input("Step")->shape())) return false;
  if (fold_constants_at_any_size(rewriter, op)) return true;
  // The codes stay floats, as all integers are about to become.
  if (op.type == ops::to_int8)
    return rewriter.replace(op, nearest_code(rewriter, rewriter.quotient(x, steps_of(rewriter, op))));
  return rewriter.replace(op, rewriter.product(x, steps_of(rewriter, op)));
}

}  // namespace pdopt::paddlejs
