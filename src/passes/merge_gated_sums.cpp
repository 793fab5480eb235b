// x + x * gate  ->  x * (gate + 1)
//
// As in a residual squeeze-and-excitation block, whose gate has one value a channel: the addition shrinks to that size.
#include <algorithm>

#include "passes/matching.h"
#include "passes/passes.h"

namespace pdopt {

bool merge_gated_sums(Rewriter& rewriter, Op& op) {
  if (op.type != ops::elementwise_add || op.result()->dtype() != DType::kFloat32) return false;
  for (const bool product_first : {false, true}) {
    Value* x = op.input(product_first ? SlotName("Y") : "X");
    const Op* product = sole_producer_of(op.input(product_first ? SlotName("X") : "Y"), ops::elementwise_mul);
    if (!product || (product->input("X") != x && product->input("Y") != x)) continue;
    Value* gate = product->input(product->input("X") == x ? SlotName("Y") : "X");
    const auto ones = [&](const Value* value) {
      return std::ranges::count(with_leading_ones(value->shape(), op.result()->rank()), 1);
    };
    if (gate->dtype() != DType::kFloat32 || ones(gate) <= ones(x)) continue;
    return rewriter.replace(op, rewriter.product(x, rewriter.scale(gate, 1, 1)));
  }
  return false;
}

}  // namespace pdopt
