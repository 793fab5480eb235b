// The runtime has no loops. One whose number of turns does not depend on the input is unrolled.
#include "base/limits.h"
#include "ops/blocks.h"
#include "ops/inference.h"
#include "paddlejs/lower/lowerings.h"

namespace pdopt::paddlejs {

bool lower_loops(Rewriter& rewriter, Op& op) {
  if (op.type != ops::loop) return false;
  const Graph& body = *op.blocks.front();
  const size_t first_new = rewriter.graph().op_id_limit();
  Values state = block_arguments(op);
  const Value* condition = op.input("Condition");
  for (int64_t turns = 0; turns <= limits::kUnrolledTurns; ++turns) {
    const std::optional<Tensor> holds = known_values(condition);
    if (!holds) break;
    if (holds->at(0) == 0) return rewriter.replace(op, Values(state.begin(), state.begin() + std::ssize(op.results)));
    const Result<Values> next = copy_block(rewriter, body, state, block_results(body));
    if (!next) break;
    condition = next->front();
    std::copy(next->begin() + 1, next->end(), state.begin());
  }
  rewriter.graph().erase_unused_ops(first_new);
  return false;
}

}  // namespace pdopt::paddlejs
