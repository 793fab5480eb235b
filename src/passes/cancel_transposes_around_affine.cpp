// transpose(batch_norm(transpose(x)))  ->  x * factors + biases
//
// A sequence model turns its features into channels only to normalize them. For any op that scales and shifts each
// channel, between two transposes that undo each other. Dimensions of 1 may come and go on the way.
#include <algorithm>

#include "passes/matching.h"
#include "passes/passes.h"

namespace pdopt {
namespace {

Shape without_ones(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

// Null if something else reads one of the values on the way.
const Op* sole_maker_past_ones(const Value* value) {
  for (const Op* op = value->producer; op && op->def && value->uses.size() == 1; op = value->producer) {
    const bool moves_only_ones = has_trait(op, Trait::kReshapes) && op->unknown_attrs.empty() &&
                                 without_ones(op->input()->shape()) == without_ones(value->shape());
    if (!moves_only_ones) return op;
    value = op->input();
  }
  return nullptr;
}

// For each axis of the result that is not 1, the axis of the input that it was.
Ints sources_of(const Op& transpose) {
  Ints order = transpose.attrs[attr::order];
  std::erase_if(order, [&](int64_t axis) { return transpose.input()->shape()[axis] == 1; });
  return order;
}

// Which of the axes that are not 1 this one is.
int64_t place_of(int64_t axis, const Shape& shape) { return axis - std::count(shape.begin(), shape.begin() + axis, 1); }

}  // namespace

bool cancel_transposes_around_affine(Rewriter& rewriter, Op& op) {
  const Op* middle = op.type == ops::transpose2 ? sole_maker_past_ones(op.input()) : nullptr;
  const std::optional<ChannelAffine> affine = middle ? as_channel_affine(*middle) : std::nullopt;
  const Op* first = affine && affine->axis ? sole_maker_past_ones(affine->input) : nullptr;
  if (!first || !producer_of(first->result(), ops::transpose2) || first->input()->shape() != op.result()->shape())
    return false;
  const int64_t channels = affine->input->shape()[*affine->axis];
  const Ints sources = sources_of(*first);
  Ints round_trip = sources_of(op);
  for (int64_t& axis : round_trip) axis = sources[place_of(axis, op.input()->shape())];
  if (channels <= 1 || !std::ranges::is_sorted(round_trip) || !rewriter.may_change_weights()) return false;

  Value* x = first->input();
  const int64_t axis = sources[place_of(*affine->axis, affine->input->shape())];
  const auto along_axis = [&](const Floats& values) {
    const Shape shape = with_dim(Shape(x->rank() - axis, 1), 0, channels);
    return rewriter.weight(Tensor::of_floats(shape, std::vector<float>(values.begin(), values.end())));
  };
  if (affine->scales()) x = rewriter.product(x, along_axis(affine->factors));
  if (affine->shifts()) x = rewriter.sum(x, along_axis(affine->biases));
  return rewriter.replace(op, x);
}

}  // namespace pdopt
