// The runtime's softmax overflows above 88, knows two axes, and adds up the whole axis again for every value.
//
//   two classes        sigmoid(x0 - x1), sigmoid(x1 - x0), by a 1x1 convolution or a matrix product
//   a cheap one        softmax(x - max(x))
//   any other          e = exp(x - max(x));  e / sum(e)
#include <array>

#include "ops/geometry.h"
#include "paddlejs/faults/value_faults.h"
#include "paddlejs/lower/lowerings.h"

namespace pdopt::paddlejs {
namespace {

// Up to either of these, repeating the sum costs less than one more shader. The second lets a classifier of 1000
// classes do without exp, which the old runtime lacks.
constexpr int64_t kShortAxis = 64;
constexpr int64_t kFewReads = 1 << 20;

Value* two_classes(Rewriter& rewriter, Value* x, int64_t axis) {
  const Tensor differences = Tensor::of_floats({2, 2}, std::array{1.0F, -1.0F, -1.0F, 1.0F});
  x = axis == 1 ? rewriter.op(ops::conv2d, {{"X", x}, {"Filter", rewriter.weight(differences.reshaped({2, 2, 1, 1}))}})
                : mixed(rewriter, x, axis, differences);
  return rewriter.apply(ops::sigmoid, x);
}

}  // namespace

bool lower_softmax(Rewriter& rewriter, Op& op) {
  if (op.type != ops::softmax) return false;
  Value* x = op.input();
  const int64_t axis = from_front(op.attrs[attr::axis], 4);
  const int64_t size = x->shape()[axis];
  const bool is_cheap = size <= kShortAxis || size * element_count(x->shape()) <= kFewReads;
  const bool suits_shader = is_cheap && (axis == 1 || axis == 3);
  if (suits_shader && is_safe_for_all_values(op)) return false;
  if (size == 1) return rewriter.replace(op, rewriter.full(x->shape(), 1));
  if (size == 2 && rewriter.has_weights() && (axis == 3 || (axis == 1 && x->shape()[0] == 1))) {
    return rewriter.replace(op, two_classes(rewriter, x, axis));
  }
  Value* shifted = rewriter.difference(x, reduced(rewriter, ops::reduce_max, x, {axis}));
  // In these cases the subtraction stays as it is, and so is recognized as making the softmax safe.
  const bool stays_plain = x->producer && x->producer->type != ops::fill_constant && (axis == 3 || x->shape()[0] == 1);
  if (suits_shader && stays_plain)
    return rewriter.replace(op, rewriter.apply(ops::softmax, shifted, {{attr::axis, axis}}));
  const Exponentials weights = exponentials(rewriter, shifted, axis);
  return rewriter.replace(op,
                          rewriter.scale(rewriter.quotient(weights.each, weights.mean), 1 / static_cast<double>(size)));
}

}  // namespace pdopt::paddlejs
