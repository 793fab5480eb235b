// The runtime sums or averages along one axis, which it keeps; pools the last two; and finds the largest along one
// axis, which it drops.
#include "ops/geometry.h"
#include "paddlejs/lower/lowerings.h"

namespace pdopt::paddlejs {
namespace {

Value* largest_along(Rewriter& rewriter, Value* x, int64_t axis) {
  const Shape shape = x->shape();
  const int64_t from_end = rank(shape) - axis;
  const Shape rows = with_axis_as_height(shape, axis);
  x = pooled(rewriter, view(rewriter, x, from_end <= 2 ? four_dimensional(shape) : rows), "max",
             from_end == 1 ? Ints{1, shape[axis]} : Ints{shape[axis], 1});
  return view(rewriter, x, with_dim(shape, axis, 1));
}

// Multiplies the two halves until one value is left.
Value* product_along(Rewriter& rewriter, Value* x, int64_t axis) {
  const int64_t size = x->shape()[axis];
  if (size == 1) return x;
  const int64_t half = size / 2;
  Value* halves = rewriter.product(rewriter.slice(x, axis, 0, half), rewriter.slice(x, axis, half, 2 * half));
  Value* product = product_along(rewriter, halves, axis);
  return size % 2 == 0 ? product : rewriter.product(product, rewriter.slice(x, axis, size - 1, size));
}

Value* reduce_along(Rewriter& rewriter, OpType type, Value* x, Ints axes) {
  if (type == ops::reduce_min)
    return rewriter.scale(reduce_along(rewriter, ops::reduce_max, rewriter.scale(x, -1), std::move(axes)), -1);
  const Shape shape = x->shape();
  if (axes.size() >= 2 && axes[axes.size() - 2] == rank(shape) - 2 && type != ops::reduce_prod) {
    x = rewriter.apply(ops::pool2d, view(rewriter, x, four_dimensional(shape)),
                       {{attr::pooling_type, type == ops::reduce_max ? "max" : "avg"}, {attr::global_pooling, true}});
    if (type == ops::reduce_sum)
      x = rewriter.scale(x, static_cast<double>(element_count(shape, rank(shape) - 2, rank(shape))));
    x = view(rewriter, x, with_dim(with_dim(shape, rank(shape) - 2, 1), rank(shape) - 1, 1));
    axes.resize(axes.size() - 2);
  }
  for (const int64_t axis : axes) {
    x = type == ops::reduce_max    ? largest_along(rewriter, x, axis)
        : type == ops::reduce_prod ? product_along(rewriter, x, axis)
                                   : reduced(rewriter, type, x, {axis});
  }
  return x;
}

bool lower_reduce(Rewriter& rewriter, Op& op) {
  Value* x = op.input();
  Ints axes = reduced_axes(op.attrs, x->rank());
  std::erase_if(axes, [&](int64_t axis) { return x->shape()[axis] == 1; });
  const bool is_native = op.is(ops::reduce_sum, ops::reduce_mean) && axes.size() == 1 && op.attrs[attr::dim] == axes &&
                         op.attrs[attr::keep_dim] && !op.attrs[attr::reduce_all];
  return !is_native &&
         rewriter.replace(op, view(rewriter, reduce_along(rewriter, op.type, x, axes), op.result()->shape()));
}

bool lower_arg(Rewriter& rewriter, Op& op) {
  const bool flatten = op.attrs[attr::flatten];
  if (op.type == ops::arg_max && !flatten && !op.attrs[attr::keepdims]) return false;
  Value* x = op.type == ops::arg_min ? rewriter.scale(op.input(), -1) : op.input();
  if (flatten) x = view(rewriter, x, {element_count(x->shape())});
  x = rewriter.apply(ops::arg_max, x,
                     {{attr::axis, flatten ? 0 : op.attrs[attr::axis]}, {attr::dtype, op.attrs[attr::dtype]}});
  return rewriter.replace(op, view(rewriter, x, op.result()->shape()));
}

}  // namespace

bool lower_reductions(Rewriter& rewriter, Op& op) {
  if (has_trait(&op, Trait::kReduces)) return lower_reduce(rewriter, op);
  return has_trait(&op, Trait::kFindsPosition) && lower_arg(rewriter, op);
}

}  // namespace pdopt::paddlejs
