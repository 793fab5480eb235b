// Questions that rewrites ask about the graph.
#pragma once

#include "ops/inference.h"
#include "ops/op_def.h"

namespace pdopt {

using OpTypes = std::initializer_list<OpType>;

// The op that makes `value`, if it has one of these types or traits, has no attributes that we do not know, and
// takes none of its attributes from a tensor.
Op* producer_of(const Value* value, OpTypes types);
Op* producer_of(const Value* value, Trait traits);
inline Op* producer_of(const Value* value, OpType type) { return producer_of(value, OpTypes{type}); }
// The same, if nothing else reads `value`: then the op goes away together with its reader.
template <typename Wanted = OpTypes>
Op* sole_producer_of(const Value* value, Wanted wanted) {
  return value->uses.size() == 1 ? producer_of(value, wanted) : nullptr;
}

// The number that fills the whole tensor, if it is a weight or a fill.
std::optional<double> uniform_value(const Value* value);

// x * factor + bias.
struct Affine {
  double factor = 1;
  double bias = 0;
};
// Of a `scale` op, in either order of its scale and bias.
Affine affine_of(const Op& scale);

// A value as source * factor + bias.
struct Scaled {
  Value* source;
  Affine by;
};
// The input of the `scale` that makes the value, or else the value itself.
Scaled through_scale(Value* value);

inline bool is_basic_arithmetic(const Op& op) {
  return op.is(ops::elementwise_add, ops::elementwise_sub, ops::elementwise_mul, ops::elementwise_div);
}
// Of one of those with a number as an operand. The number cannot be the dividend.
Affine affine_of(OpType type, double number, bool number_first);

// An op that computes input * factors + biases, with constants that vary along one axis at most: a scale, a batch norm,
// or arithmetic with a weight.
struct ChannelAffine {
  Value* input = nullptr;
  // In the input, from the front. Empty if all channels are treated alike, and then there is one factor and one bias.
  std::optional<int64_t> axis;
  // Empty if the weights have not been read.
  Floats factors;
  Floats biases;

  void reserve(size_t channels);
  void add(Affine channel);
  double factor(int64_t channel) const { return factors[axis ? channel : 0]; }
  double bias(int64_t channel) const { return biases[axis ? channel : 0]; }
  bool scales() const;
  bool shifts() const;
};
std::optional<ChannelAffine> as_channel_affine(const Op& op);

}  // namespace pdopt
