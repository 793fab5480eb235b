// The runtime has batch norm on images, and no other normalization.
#include "ops/geometry.h"
#include "paddlejs/lower/lowerings.h"
#include "paddlejs/runtime/textures.h"

namespace pdopt::paddlejs {
namespace {

// `axes` are the last ones. Each row is multiplied by itself, so that no square is stored: in half floats those of
// values above 255 would overflow, and those of values below 0.008 would vanish.
Value* inverse_deviation(Rewriter& rewriter, Value* centred, const Ints& axes, double epsilon) {
  const Shape& shape = centred->shape();
  const Shape rows{1, element_count(shape, 0, axes.front()), 1, element_count(shape, axes.front(), rank(shape))};
  if (!fits_texture(rows)) {
    Value* variance = reduced(rewriter, ops::reduce_mean, rewriter.product(centred, centred), axes);
    return power(rewriter, rewriter.scale(variance, 1, epsilon), -0.5);
  }
  Value* each_row = view(rewriter, centred, rows);
  Value* squares = rewriter.op(ops::matmul_v2, {{"X", each_row}, {"Y", each_row}}, {{attr::trans_y, true}});
  Value* inverse = power(rewriter, rewriter.scale(squares, 1 / static_cast<double>(rows[3]), epsilon), -0.5);
  Shape kept = shape;
  for (const int64_t axis : axes) kept[axis] = 1;
  return view(rewriter, inverse, kept);
}

// The mean is subtracted before squaring: E[x²] - E[x]² would save an op and lose the digits of a small variance.
Value* standardized(Rewriter& rewriter, Value* x, const Ints& axes, double epsilon) {
  Value* centred = rewriter.difference(x, reduced(rewriter, ops::reduce_mean, x, axes));
  return rewriter.product(centred, inverse_deviation(rewriter, centred, axes, epsilon));
}

Value* with_scale_and_bias(Rewriter& rewriter, Value* x, const Op& op, const Shape& parameter_shape) {
  if (Value* scale = op.input("Scale")) x = rewriter.product(x, view(rewriter, scale, parameter_shape));
  if (Value* bias = op.input("Bias")) x = rewriter.sum(x, view(rewriter, bias, parameter_shape));
  return x;
}

// [N, C, H, W], with the channels in place whatever the rank.
Shape as_image(const Shape& shape) {
  const int64_t last = rank(shape) > 2 ? rank(shape) - 1 : 2;
  return {shape[0], shape[1], element_count(shape, 2, last), element_count(shape, last, rank(shape))};
}

Value* layer_norm(Rewriter& rewriter, const Op& op) {
  const Shape& shape = op.input()->shape();
  const int64_t first = from_front(op.attrs[attr::begin_norm_axis], rank(shape));
  Ints axes = iota(rank(shape));
  axes.erase(axes.begin(), axes.begin() + first);
  Value* x = standardized(rewriter, op.input(), axes, op.attrs[attr::epsilon]);
  return with_scale_and_bias(rewriter, x, op, {shape.begin() + first, shape.end()});
}

Value* group_norm(Rewriter& rewriter, const Op& op) {
  const Shape image = as_image(op.input()->shape());
  const int64_t channels = image[1];
  const int64_t groups = op.attrs.get_or(attr::groups, channels);
  Value* x = view(rewriter, op.input(), {image[0], groups, channels / groups * image[2], image[3]});
  x = view(rewriter, standardized(rewriter, x, {2, 3}, op.attrs[attr::epsilon]), image);
  if (!op.input("Scale") || !op.input("Bias") || !rewriter.has_weights())
    return with_scale_and_bias(rewriter, x, op, {channels, 1, 1});
  // A batch norm scales and shifts in one op.
  const auto constant = [&](double value) {
    return rewriter.weight(Tensor::filled({DType::kFloat32, {channels}}, value));
  };
  return rewriter.op(ops::batch_norm,
                     {{"X", x},
                      {"Scale", op.input("Scale")},
                      {"Bias", op.input("Bias")},
                      {"Mean", constant(0)},
                      {"Variance", constant(1)}},
                     {{attr::epsilon, 0.0}});
}

// Null if the runtime's own is right. Its shader takes the parameters from one row of a texture.
Value* batch_norm(Rewriter& rewriter, const Op& op) {
  Value* x = op.input();
  const int64_t channels = x->shape()[1];
  if (x->rank() == 4 && channels <= kTextureSide) return nullptr;
  if (!rewriter.has_weights() && channels <= kTextureSide) {
    OpSpec on_image = op;
    on_image.set_input("X", view(rewriter, x, as_image(x->shape())));
    return rewriter.add(std::move(on_image))->result();
  }
  const auto parameter = [&](SlotName slot) {
    return view(rewriter, op.input(slot), with_dim(Shape(x->rank() - 1, 1), 0, channels));
  };
  Value* deviation = power(rewriter, rewriter.scale(parameter("Variance"), 1, op.attrs[attr::epsilon]), 0.5);
  Value* factor = rewriter.quotient(parameter("Scale"), deviation);
  return rewriter.sum(rewriter.product(x, factor),
                      rewriter.difference(parameter("Bias"), rewriter.product(parameter("Mean"), factor)));
}

Value* log_softmax(Rewriter& rewriter, const Op& op) {
  Value* x = op.input();
  if (x->rank() == 0) return rewriter.full({}, 0);
  const int64_t axis = from_front(op.attrs[attr::axis], x->rank());
  Value* shifted = rewriter.difference(x, reduced(rewriter, ops::reduce_max, x, {axis}));
  const Exponentials terms = exponentials(rewriter, shifted, axis);
  Value* sum = rewriter.scale(terms.mean, static_cast<double>(x->shape()[axis]) / terms.lift);
  Value* shortfall = rewriter.apply(ops::relu, rewriter.scale(shifted, -1, kLowestLogit));
  return rewriter.difference(rewriter.sum(shifted, shortfall), rewriter.apply(ops::log, sum));
}

}  // namespace

bool lower_normalizations(Rewriter& rewriter, Op& op) {
  Value* result = nullptr;
  if (op.type == ops::layer_norm) result = layer_norm(rewriter, op);
  if (op.type == ops::group_norm || op.type == ops::instance_norm) result = group_norm(rewriter, op);
  if (op.type == ops::batch_norm) result = batch_norm(rewriter, op);
  if (op.type == ops::log_softmax) result = log_softmax(rewriter, op);
  return result && rewriter.replace(op, view(rewriter, result, op.result()->shape()));
}

}  // namespace pdopt::paddlejs
