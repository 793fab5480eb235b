// The runtime has only float32. Booleans become zeros and ones, and integers become whole floats, which are exact up to
// 16,777,216. Inputs come before their readers, so an op's computed inputs are float32 already.
#include <algorithm>
#include <cmath>

#include "ops/inference.h"
#include "paddlejs/faults/value_faults.h"
#include "paddlejs/lower/lowerings.h"

namespace pdopt::paddlejs {
namespace {

Value* is_nonzero(Builder& builder, Value* x) { return is_positive(builder, magnitude(builder, x)); }

Value* as_zeros_and_ones(Builder& builder, const OpSpec& op) {
  Value* x = op.input("X");
  Value* y = op.input("Y");
  const auto negated = [&](Value* truth) { return builder.scale(truth, -1, 1); };
  if (op.type == ops::greater_than) return is_positive(builder, builder.difference(x, y));
  if (op.type == ops::less_than) return is_positive(builder, builder.difference(y, x));
  if (op.type == ops::less_equal) return negated(is_positive(builder, builder.difference(x, y)));
  if (op.type == ops::greater_equal) return negated(is_positive(builder, builder.difference(y, x)));
  if (op.type == ops::not_equal) return is_nonzero(builder, builder.difference(x, y));
  if (op.type == ops::equal) return negated(is_nonzero(builder, builder.difference(x, y)));
  if (op.type == ops::logical_and) return is_nonzero(builder, builder.product(x, y));
  if (op.type == ops::logical_or)
    return is_positive(builder, builder.sum(magnitude(builder, x), magnitude(builder, y)));
  return op.type == ops::logical_not ? negated(is_nonzero(builder, x)) : nullptr;
}

// Integers of 8 or 16 bits wrap around. Wider ones would do so only where float32 no longer holds them anyway.
Value* wrapped(Builder& builder, Value* whole, DType dtype) {
  if (dtype == DType::kBool || dtype >= DType::kInt32) return whole;
  const double span = dtype == DType::kInt16 ? 0x1p16 : 0x1p8;
  const double offset = dtype == DType::kUInt8 ? 0 : 0.5;
  return builder.sum(whole, builder.scale(builder.apply(ops::floor, builder.scale(whole, 1 / span, offset)), -span));
}

// The others only move values, or pick among them.
bool may_overflow(const Op& op) {
  return op.is(ops::elementwise_add, ops::elementwise_sub, ops::elementwise_mul, ops::elementwise_pow, ops::scale,
               ops::pow, ops::square, ops::abs, ops::reduce_sum, ops::reduce_prod, ops::cumsum) ||
         has_trait(&op, Trait::kLayer);
}

// As a quantizer does before it casts.
bool is_clipped_to_fit(const Value* x, DType dtype) {
  const Op* clip = x->producer;
  if (!clip || !clip->is(ops::clip) || has_attribute_operands(*clip)) return false;
  const auto fits = [&](double bound) { return Tensor::filled({dtype, {}}, bound).at(0) == std::trunc(bound); };
  return fits(clip->attrs[attr::min]) && fits(clip->attrs[attr::max]);
}

Value* cast_as_float(Builder& builder, Value* x, DType to) {
  if (to == DType::kBool) return is_nonzero(builder, x);
  if (is_float(to)) return x;
  Value* whole = builder.apply(ops::trunc, x);
  return is_clipped_to_fit(x, to) ? whole : wrapped(builder, whole, to);
}

}  // namespace

bool lower_types(Rewriter& rewriter, Op& op) {
  const DType dtype = op.result()->dtype();
  const auto needs_cast = [&](const Operand& operand) {
    return operand.value->data && operand.value->dtype() != DType::kFloat32 &&
           !is_attribute_operand(*op.def, operand.slot);
  };
  // These give integers or booleans whatever they are given.
  if (op.is(ops::shape, ops::where_index, ops::to_int8, ops::isnan_v2, ops::isinf_v2, ops::bitwise_and, ops::bitwise_or,
            ops::bitwise_xor) ||
      !op.blocks.empty())
    return false;
  // One that is left could not be computed ahead. With its bounds rounded to float32, it might have another length.
  if (op.type == ops::range) return false;
  if (dtype == DType::kFloat32 && !op.is(ops::cast, ops::logical_not) && std::ranges::none_of(op.inputs, needs_cast))
    return false;

  OpSpec spec = op;
  for (Operand& operand : spec.inputs) {
    if (needs_cast(operand))
      operand.value = rewriter.weight(operand.value->data->cast(DType::kFloat32), operand.value->name);
    // What an op that we could not lower left as it was.
    if (operand.value->dtype() != DType::kFloat32 && !is_attribute_operand(*op.def, operand.slot)) return false;
  }
  if (op.type == ops::cast) return rewriter.replace(op, cast_as_float(rewriter, spec.input(), dtype));
  if (Value* truth = as_zeros_and_ones(rewriter, spec)) return rewriter.replace(op, truth);

  if (spec.attrs.find(attr::dtype)) spec.attrs.set(attr::dtype, dtype_code(DType::kFloat32));
  if (is_float(dtype)) return rewriter.replace(op, std::move(spec));
  for (const auto key : {attr::value, attr::pad_value, attr::scale, attr::bias}) {
    // These join the tensor's own values, and so are whole too. A resize's list of scales does not.
    const Attribute* given = spec.attrs.find(key);
    if (given && given->get_if<double>()) spec.attrs.set(key, Tensor::filled({dtype, {}}, spec.attrs[key]).at(0));
  }
  Values results = rewriter.add(std::move(spec))->results;
  // A quotient that should be whole may come out just below; the nudge is less than any real fraction.
  if (makes_fractions(op)) {
    results[0] = rewriter.apply(ops::trunc, rewriter.scale(results[0], 1 + 0x1p-21));
  }
  if (may_overflow(op)) results[0] = wrapped(rewriter, results[0], dtype);
  return rewriter.replace(op, results);
}

}  // namespace pdopt::paddlejs
