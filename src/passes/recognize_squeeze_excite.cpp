// conv(mean(x, over height and width))  ->  conv(global_pool(x))
//
// That is how some exporters spell the squeeze of a squeeze-and-excite block. Every runtime has a faster op for it.
#include <algorithm>

#include "ops/geometry.h"
#include "passes/matching.h"
#include "passes/passes.h"

namespace pdopt {

bool recognize_squeeze_excite(Rewriter& rewriter, Op& op) {
  if (op.type != ops::reduce_mean || has_attribute_operands(op) || op.result()->dtype() != DType::kFloat32 ||
      op.result()->rank() != 4 || op.input()->rank() != 4 || reduced_axes(op.attrs, 4) != Ints{2, 3} ||
      std::ranges::none_of(op.result()->uses, [](const Use& use) { return use.op->is(ops::conv2d); })) {
    return false;
  }
  return rewriter.replace(
      op, rewriter.apply(ops::pool2d, op.input(), {{attr::pooling_type, "avg"}, {attr::global_pooling, true}}));
}

}  // namespace pdopt
