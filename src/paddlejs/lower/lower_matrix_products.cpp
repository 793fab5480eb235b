// The runtime multiplies matrices pair by pair, so both operands need the whole batch. Its fc takes one matrix.
#include "ops/geometry.h"
#include "paddlejs/lower/lowerings.h"

namespace pdopt::paddlejs {
namespace {

Shape as_one_matrix(const Shape& shape) { return {1, 1, element_count(shape, 0, rank(shape) - 1), shape.back()}; }
Shape batch_of(const Shape& shape) { return {shape.begin(), shape.end() - 2}; }

// Stacks all rows of X into one matrix.
Value* by_one_matrix(Rewriter& rewriter, OpSpec spec) {
  Value* x = spec.input();
  if (spec.attrs.get_or(attr::trans_x, false)) {
    Ints order = iota(x->rank());
    std::swap(order.back(), order[order.size() - 2]);
    x = rewriter.transpose(x, order);
    spec.attrs.set(attr::trans_x, false);
  }
  spec.set_input("X", view(rewriter, x, as_one_matrix(x->shape())));
  return rewriter.add(std::move(spec))->result();
}

Value* matmul(Rewriter& rewriter, OpSpec spec) {
  Value* x = spec.input("X");
  Value* y = spec.input("Y");
  if (x->rank() == 1) spec.attrs.set(attr::trans_x, false);
  if (y->rank() == 1) spec.attrs.set(attr::trans_y, false);
  const Shape left = with_leading_ones(x->shape(), 2);
  const Shape right = y->rank() == 1 ? Shape{y->shape()[0], 1} : y->shape();
  if (element_count(batch_of(right)) == 1 && (element_count(batch_of(left)) > 1 || y->is_weight())) {
    spec.set_input("X", view(rewriter, x, left));
    spec.set_input("Y", view(rewriter, y, {right.end() - 2, right.end()}));
    if (element_count(batch_of(left)) > 1) return by_one_matrix(rewriter, std::move(spec));
    spec.set_input("X", view(rewriter, x, four_dimensional(left)));
    return rewriter.add(std::move(spec))->result();
  }
  const Shape batch = broadcast_shapes(batch_of(left), batch_of(right)).value_or(Shape{});
  for (const auto& [slot, shape] : {std::pair{SlotName("X"), left}, std::pair{SlotName("Y"), right}}) {
    Shape whole = batch;
    whole.insert(whole.end(), shape.end() - 2, shape.end());
    spec.set_input(slot, view(rewriter, expanded(rewriter, view(rewriter, spec.input(slot), shape), whole),
                              four_dimensional(whole)));
  }
  return rewriter.add(std::move(spec))->result();
}

// A weight stays a plain matrix, which is how the neutral passes know a layer.
bool is_native_matmul(const Op& op) {
  const Shape& x = op.input("X")->shape();
  const Value* y = op.input("Y");
  if (rank(x) != 4 || (y->rank() != 4 && y->rank() != 2)) return false;
  const Shape batch = batch_of(with_leading_ones(y->shape(), 4));
  const bool is_padded_matrix = y->is_weight() && y->rank() == 4 && element_count(batch) == 1;
  return batch_of(x) == batch && !is_padded_matrix;
}

}  // namespace

bool lower_matrix_products(Rewriter& rewriter, Op& op) {
  Value* result = nullptr;
  if (op.type == ops::fc && op.input()->shape() != as_one_matrix(op.input()->shape()))
    result = by_one_matrix(rewriter, op);
  if (op.type == ops::matmul_v2 && !is_native_matmul(op)) result = matmul(rewriter, op);
  return result && rewriter.replace(op, view(rewriter, result, op.result()->shape()));
}

}  // namespace pdopt::paddlejs
