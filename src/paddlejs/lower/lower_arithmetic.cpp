// The runtime adds, subtracts, multiplies, divides and raises to a power, and repeats only the second operand.
#include <algorithm>
#include <cmath>

#include "ops/geometry.h"
#include "paddlejs/faults/value_faults.h"
#include "paddlejs/lower/lowerings.h"
#include "paddlejs/runtime/abilities.h"
#include "paddlejs/runtime/textures.h"
#include "passes/matching.h"

namespace pdopt::paddlejs {
namespace {

template <typename Predicate>
bool all_values(const Value* weight, Predicate holds) {
  return weight->data && std::ranges::all_of(weight->data->floats(), holds);
}

Value* extreme(Builder& builder, Value* x, Value* y, bool largest) {
  if (uniform_value(x)) std::swap(x, y);
  const Shape shape = broadcast_shapes(x->shape(), y->shape()).value_or(Shape{});
  if (const std::optional<double> bound = uniform_value(y)) {
    return expanded(builder, builder.apply(ops::clip, x, {{largest ? attr::min : attr::max, *bound}}), shape);
  }
  // A difference keeps little of the operand that is nearer to zero, so the short form needs one that is known to be.
  const auto is_small = [](const Value* value) {
    return all_values(value, [](float each) { return std::abs(each) <= 1; });
  };
  if (is_small(x)) std::swap(x, y);
  if (!is_small(y))
    return selected(builder, is_positive(builder, builder.difference(x, y)), largest ? x : y, largest ? y : x);
  Value* excess = builder.apply(ops::relu, largest ? builder.difference(x, y) : builder.difference(y, x));
  return largest ? builder.sum(excess, y) : builder.difference(y, excess);
}

Value* prelu(Builder& builder, Value* x, Value* alpha) {
  const std::optional<double> slope = uniform_value(alpha);
  if (slope && element_count(alpha->shape()) <= element_count(x->shape()))
    return builder.apply(ops::leaky_relu, x, {{attr::alpha, *slope}});
  if (all_values(alpha, [](float each) { return each <= 1; })) {
    return builder.sum(x, builder.apply(ops::relu, builder.product(x, builder.scale(alpha, 1, -1))));
  }
  return builder.difference(builder.apply(ops::relu, x),
                            builder.product(builder.apply(ops::relu, builder.scale(x, -1)), alpha));
}

// |x|^y, negated where x is negative and y is odd.
Value* signed_power(Builder& builder, Value* x, Value* y) {
  if (const std::optional<double> exponent = uniform_value(y)) {
    return expanded(builder, power(builder, x, *exponent), broadcast_shapes(x->shape(), y->shape()).value_or(Shape{}));
  }
  Value* odd =
      magnitude(builder, builder.difference(y, builder.scale(builder.apply(ops::trunc, builder.scale(y, 0.5)), 2)));
  Value* flips = builder.product(is_positive(builder, builder.scale(x, -1)), odd);
  return builder.product(builder.combine(ops::elementwise_pow, magnitude(builder, x), y), builder.scale(flips, -2, 1));
}

// The nudge lifts a whole quotient that the GPU's division left just below.
Value* floor_quotient(Builder& builder, Value* x, Value* y) {
  Value* quotient = builder.quotient(x, y);
  return builder.apply(ops::floor, builder.sum(quotient, builder.scale(magnitude(builder, quotient), 0x1p-22)));
}

Value* in_basic_ops(Builder& builder, const Op& op) {
  Value* x = op.input("X");
  Value* y = op.input("Y");
  if (op.type == ops::elementwise_max || op.type == ops::elementwise_min)
    return extreme(builder, x, y, op.type == ops::elementwise_max);
  if (op.type == ops::prelu) return prelu(builder, x, y);
  if (op.type == ops::where) return selected(builder, op.input("Condition"), x, y);
  if (op.type == ops::elementwise_floordiv) return floor_quotient(builder, x, y);
  if (op.type == ops::elementwise_mod) return builder.difference(x, builder.product(floor_quotient(builder, x, y), y));
  if (op.type == ops::elementwise_pow && (uniform_value(y) || !is_safe_for_all_values(op)))
    return signed_power(builder, x, y);
  return nullptr;
}

Value* with_native_operands(Builder& builder, const Op& op) {
  Value* x = op.input("X");
  Value* y = op.input("Y");
  const Shape& shape = op.result()->shape();
  const auto make = [&](Value* left, Value* right) { return builder.combine(op.type, left, right); };
  if (!op.is(ops::elementwise_div, ops::elementwise_pow) && operand_spelling(op.type, y->shape(), x->shape())) {
    return builder.scale(make(y, x), op.type == ops::elementwise_sub ? -1 : 1);
  }
  if (x->shape() != shape && element_count(x->shape()) > 1) return make(expanded(builder, x, shape), y);
  if (y->shape() != shape) return make(x, expanded(builder, y, shape));
  // What is left is a product or quotient whose second operand has an awkward texture.
  const std::optional<Shape> flat = flat_shape(element_count(shape));
  if (!flat) return nullptr;
  return view(builder, make(x->shape() == shape ? view(builder, x, *flat) : x, view(builder, y, *flat)), shape);
}

}  // namespace

bool lower_arithmetic(Rewriter& rewriter, Op& op) {
  if (!has_trait(&op, Trait::kBroadcasts) || op.result()->dtype() != DType::kFloat32) return false;
  Value* result = in_basic_ops(rewriter, op);
  if (!result && !operand_spelling(op.type, op.input("X")->shape(), op.input("Y")->shape()))
    result = with_native_operands(rewriter, op);
  return result && rewriter.replace(op, expanded(rewriter, result, op.result()->shape()));
}

}  // namespace pdopt::paddlejs
