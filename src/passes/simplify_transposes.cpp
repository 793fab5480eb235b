// transpose(transpose(x))           ->  transpose(x), or x
// transpose(x [1, 8, 1], 0 2 1)     ->  reshape(x)       when only dimensions of 1 move
// matmul(x, transpose(y))           ->  matmul(x, y, trans_y)
#include <algorithm>

#include "passes/matching.h"
#include "passes/passes.h"

namespace pdopt {
namespace {

bool swaps_last_two(const Op* transpose) {
  if (!transpose || transpose->result()->rank() < 2) return false;
  Ints order = transpose->attrs[attr::order];
  std::swap(order.back(), order[order.size() - 2]);
  return std::ranges::is_sorted(order);
}

bool absorb_into_matmul(Rewriter& rewriter, Op& op) {
  for (const auto& [slot, flag] : {std::pair{SlotName("X"), attr::trans_x}, std::pair{SlotName("Y"), attr::trans_y}}) {
    const Op* transpose = sole_producer_of(op.input(slot), ops::transpose2);
    if (!swaps_last_two(transpose)) continue;
    // By a weight, the product is better off as it is: it may become an fc, which cannot transpose.
    if (op.input("Y")->is_weight() || op.input("Y")->rank() < op.input("X")->rank()) continue;
    OpSpec absorbed = op;
    absorbed.set_input(slot, transpose->input());
    absorbed.attrs.set(flag, !op.attrs[flag]);
    return rewriter.replace(op, std::move(absorbed));
  }
  return false;
}

}  // namespace

bool simplify_transposes(Rewriter& rewriter, Op& op) {
  if (op.type == ops::matmul_v2) return absorb_into_matmul(rewriter, op);
  if (op.type != ops::transpose2) return false;
  Value* x = op.input();
  Ints order = op.attrs[attr::order];
  if (const Op* before = producer_of(x, ops::transpose2)) {
    for (int64_t& axis : order) axis = before->attrs[attr::order][axis];
    return rewriter.replace(op, rewriter.transpose(before->input(), order));
  }
  std::erase_if(order, [&](int64_t axis) { return x->shape()[axis] == 1; });
  if (!std::ranges::is_sorted(order) || !reshape_attribute(x->shape(), op.result()->shape())) return false;
  return rewriter.replace(op, rewriter.reshape(x, op.result()->shape()));
}

}  // namespace pdopt
