#include <algorithm>
#include <cmath>
#include <limits>

#include "paddlejs/lower/lowerings.h"
#include "passes/matching.h"

namespace pdopt::paddlejs {

Value* view(Builder& builder, Value* x, const Shape& shape) {
  Name name;
  while (x->shape() != shape && has_trait(x->producer, Trait::kReshapes) && x->producer->unknown_attrs.empty()) {
    if (name.empty()) name = x->name;
    x = x->producer->input();
  }
  if (const Op* fill = producer_of(x, ops::fill_constant); fill && x->shape() != shape) {
    return builder.full(shape, fill->attrs[attr::value], x->dtype());
  }
  Value* reshaped = builder.reshape(x, shape);
  if (reshaped->name.empty()) reshaped->name = name;
  return reshaped;
}

Shape with_axis_as_height(const Shape& shape, int64_t axis) {
  return {1, element_count(shape, 0, axis), shape[axis], element_count(shape, axis + 1, rank(shape))};
}

Value* expanded(Builder& builder, Value* x, const Shape& shape) {
  if (element_count(x->shape()) == element_count(shape)) return view(builder, x, shape);
  return builder.apply(ops::expand_v2, x, {{attr::shape, shape}});
}

Value* reduced(Builder& builder, OpType type, Value* x, const Ints& axes) {
  return builder.apply(type, x, {{attr::dim, axes}, {attr::keep_dim, true}});
}

Value* pooled(Builder& builder, Value* x, std::string type, Ints window, Ints strides) {
  return builder.apply(
      ops::pool2d, x,
      {{attr::pooling_type, std::move(type)}, {attr::ksize, std::move(window)}, {attr::strides, std::move(strides)}});
}

Value* picked(Rewriter& rewriter, Value* x, int64_t axis, const Ints& positions) {
  constexpr size_t kFewRuns = 4;
  constexpr int64_t kLargestMatrix = 1 << 18;
  std::vector<std::pair<int64_t, int64_t>> runs;
  for (const int64_t position : positions) {
    if (runs.empty() || runs.back().second != position) runs.emplace_back(position, position);
    ++runs.back().second;
  }
  const int64_t count = std::ssize(positions);
  if (runs.size() > kFewRuns && rewriter.has_weights() && x->shape()[axis] * count <= kLargestMatrix) {
    Tensor matrix({DType::kFloat32, {x->shape()[axis], count}});
    for (int64_t i = 0; i < count; ++i) matrix.set(positions[i] * count + i, 1);
    return mixed(rewriter, x, axis, matrix);
  }
  Values parts;
  for (const auto& [start, end] : runs) parts.push_back(rewriter.slice(x, axis, start, end));
  return rewriter.concat(parts, axis);
}

Value* mixed(Builder& builder, Value* x, int64_t axis, const Tensor& matrix) {
  Ints order = iota(x->rank());
  std::swap(order[axis], order.back());
  return builder.transpose(builder.matmul(builder.transpose(x, order), builder.weight(matrix)), order);
}

Value* magnitude(Builder& builder, Value* x) { return builder.apply(ops::leaky_relu, x, {{attr::alpha, -1.0}}); }

Value* power(Builder& builder, Value* x, double exponent) {
  return exponent == 1 ? x : builder.apply(ops::pow, x, {{attr::factor, exponent}});
}

// In one activation, so that the huge product is never stored, and its factor is never folded into a layer's weights.
// The runtime would take an offset of zero for a missing one.
Value* is_positive(Builder& builder, Value* x) {
  return builder.apply(ops::hard_sigmoid, x, {{attr::slope, 1e30}, {attr::offset, -1e-30}});
}

Value* selected(Builder& builder, Value* condition, Value* if_true, Value* if_false) {
  const auto masked = [&](Value* value, Value* mask) {
    // Zero times infinity is not zero, so a mask of -infinity becomes the lowest finite number.
    constexpr double kLargest = std::numeric_limits<float>::max();
    // A single number goes into the shader, so that a half-float texture holds it only where it is chosen.
    if (const std::optional<double> uniform = uniform_value(value); uniform && !std::isnan(*uniform)) {
      return builder.scale(mask, std::clamp(*uniform, -kLargest, kLargest));
    }
    const auto is_infinite = [](float each) { return std::isinf(each); };
    if (value->data && std::ranges::any_of(value->data->floats(), is_infinite)) value = builder.apply(ops::clip, value);
    return builder.product(value, mask);
  };
  Value* chosen = masked(if_true, condition);
  return builder.sum(chosen, masked(if_false, builder.scale(condition, -1, 1)));
}

Exponentials exponentials(Builder& builder, Value* shifted, int64_t axis) {
  constexpr double kLift = 0x1p15;
  Value* each = builder.scale(builder.apply(ops::exp, shifted), kLift);
  return {each, reduced(builder, ops::reduce_mean, each, {axis}), kLift};
}

}  // namespace pdopt::paddlejs
