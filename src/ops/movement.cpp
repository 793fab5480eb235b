// Ops that reorder, repeat or join values.
#include <algorithm>

#include "base/limits.h"
#include "ops/copying.h"
#include "ops/family.h"
#include "ops/geometry.h"

namespace pdopt {
namespace {

Result<Types> transpose_rule(const Call& call) {
  const Ints& order = call.attrs[attr::order];
  if (!std::ranges::is_permutation(order, iota(rank(call.shape())))) {
    return invalid(cat(order, " is no order of the axes of ", shape_text(call.shape())));
  }
  Shape shape;
  for (const int64_t axis : order) shape.push_back(call.shape()[axis]);
  return Types{{call.type().dtype, shape}};
}

Status transpose(const Call& call, std::span<Tensor> results) {
  results[0] = transposed(call.tensor(), call.attrs[attr::order]);
  return kOk;
}

Result<Types> join_rule(const Call& call) {
  const bool stacks = call.op_type == ops::stack;
  const std::vector<Call::Argument> parts = call.list();
  TensorType joined = call.type();
  const int64_t axis = TRY(checked_axis(call.attrs[attr::axis], rank(joined.shape) + (stacks ? 1 : 0)));
  for (const Call::Argument& part : std::span(parts).subspan(1)) {
    const Shape& shape = part.type->shape;
    bool fits = shape.size() == joined.shape.size();
    for (int64_t i = 0; fits && i < rank(shape); ++i) {
      int64_t& dim = joined.shape[i];
      if (i == axis && !stacks) {
        dim = is_known(dim) && is_known(shape[i]) ? dim + shape[i] : kUnknown;
      } else {
        fits = may_equal(dim, shape[i]);
        if (is_known(shape[i])) dim = shape[i];
      }
    }
    if (!fits)
      return invalid(cat("cannot join ", shape_text(call.shape()), " and ", shape_text(shape), " on axis ", axis));
    joined.dtype = std::max(joined.dtype, part.type->dtype);
  }
  if (stacks) joined.shape.insert(joined.shape.begin() + axis, std::ssize(parts));
  return Types{joined};
}

Status join(const Call& call, std::span<Tensor> results) {
  Tensor& out = results[0];
  const int64_t blocks = element_count(out.shape(), 0, from_front(call.attrs[attr::axis], rank(out.shape())));
  uint8_t* next = out.mutable_bytes();
  for (const Call::Argument& part : call.list()) {
    const Bytes bytes = part.tensor->cast(out.dtype()).bytes();
    const size_t run = bytes.size() / blocks;
    for (int64_t block = 0; block < blocks; ++block) {
      std::memcpy(next + block * (out.bytes().size() / blocks), bytes.data() + block * run, run);
    }
    next += run;
  }
  return kOk;
}

Result<Types> expand_rule(const Call& call) {
  Shape shape = call.attrs[attr::shape];
  const Shape own = with_leading_ones(call.shape(), rank(shape));
  for (size_t axis = 0; axis < own.size(); ++axis) {
    if (axis < shape.size() && shape[axis] == -1) shape[axis] = own[axis];
    if (own.size() > shape.size() || (shape[axis] < 0 && !is_symbol(shape[axis])) ||
        (own[axis] != 1 && !may_equal(own[axis], shape[axis]))) {
      return invalid(cat("cannot expand ", shape_text(call.shape()), " to ", shape_text(shape)));
    }
  }
  return Types{{call.type().dtype, shape}};
}

Status expand(const Call& call, std::span<Tensor> results) {
  results[0] = broadcast_to(call.tensor(), results[0].shape());
  return kOk;
}

Result<Types> tile_rule(const Call& call) {
  const Ints times = with_leading_ones(call.attrs[attr::repeat_times], rank(call.shape()));
  Shape shape = with_leading_ones(call.shape(), rank(times));
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (times[axis] < 1 && !is_symbol(times[axis])) return invalid(cat("repeat_times cannot be ", times));
    if (times[axis] != 1) shape[axis] = element_count(Ints{shape[axis], times[axis]});
  }
  return Types{{call.type().dtype, shape}};
}

Status tile(const Call& call, std::span<Tensor> results) {
  const Shape own = with_leading_ones(call.shape(), rank(results[0].shape()));
  const Ints own_strides = strides_of(own);
  Shape walk;
  Ints strides;
  for (size_t axis = 0; axis < own.size(); ++axis) {
    walk.insert(walk.end(), {results[0].shape()[axis] / own[axis], own[axis]});
    strides.insert(strides.end(), {0, own_strides[axis]});
  }
  copy_strided(call.tensor(), walk, strides, 0, results[0]);
  return kOk;
}

Result<Types> shuffle_rule(const Call& call) {
  TRY(require_rank(call, "X", 4));
  const int64_t factor = shuffle_factor(call.attrs);
  const Diagnostic refusal = invalid(cat("the factor ", factor, " does not divide ", shape_text(call.shape())));
  if (factor < 1 || factor > limits::kTensorElements) return refusal;
  Shape shape = call.shape();
  const auto grow = [&](size_t axis, int64_t by) { shape[axis] = element_count(Ints{shape[axis], by}); };
  const auto shrink = [&](size_t axis, int64_t by) {
    const bool divides = !is_known(shape[axis]) || shape[axis] % by == 0;
    shape[axis] = is_known(shape[axis]) ? shape[axis] / by : kUnknown;
    return divides;
  };
  if (call.op_type == ops::shuffle_channel) {
    if (!shrink(1, factor)) return refusal;
    return same_as_input(call);
  }
  if (call.op_type == ops::pixel_shuffle) {
    if (!shrink(1, factor * factor)) return refusal;
    grow(2, factor);
    grow(3, factor);
  } else {
    if (!shrink(2, factor) || !shrink(3, factor)) return refusal;
    grow(1, factor * factor);
  }
  return Types{{call.type().dtype, shape}};
}

Status shuffle(const Call& call, std::span<Tensor> results) {
  const auto [split, order] = shuffle_as_transpose(call.op_type, call.attrs, call.shape());
  results[0] = transposed(call.tensor().reshaped(split), order).reshaped(results[0].shape());
  return kOk;
}

}  // namespace

void add_movement_ops(OpTable& table) {
  constexpr Trait kMove = Trait::kMoves | Trait::kKeepsSizes;
  constexpr Trait kShuffle = kMove | Trait::kHasChannels;
  table.define(ops::transpose2, kMove, "X", {{attr::order, Ints{}}}, transpose_rule, transpose).ignoring("data_format");
  table.define(ops::concat, kMove | Trait::kFreeOfSizes, "X*", {{attr::axis, 0}}, join_rule, join)
      .with_operands({{"AxisTensor", attr::axis}});
  table.define(ops::stack, kMove, "X*", {{attr::axis, 0}}, join_rule, join);
  table.define(ops::expand_v2, kMove | Trait::kIdleIfSameType, "X", {{attr::shape, Ints{}}}, expand_rule, expand)
      .with_operands({{"expand_shapes_tensor", attr::shape}, {"Shape", attr::shape}});
  table.define(ops::tile, kMove | Trait::kIdleIfSameType, "X", {{attr::repeat_times, Ints{}}}, tile_rule, tile)
      .with_operands({{"repeat_times_tensor", attr::repeat_times}, {"RepeatTimes", attr::repeat_times}});
  table.define(ops::shuffle_channel, kShuffle | Trait::kFreeOfSizes, "X", {{attr::group, 2}}, shuffle_rule, shuffle);
  table.define(ops::pixel_shuffle, kShuffle, "X", {{attr::upscale_factor, 1}}, shuffle_rule, shuffle);
  table.define(ops::pixel_unshuffle, kShuffle, "X", {{attr::downscale_factor, 1}}, shuffle_rule, shuffle);
}

}  // namespace pdopt
