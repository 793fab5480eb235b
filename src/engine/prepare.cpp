#include "engine/prepare.h"

#include "base/limits.h"
#include "passes/matching.h"
#include "passes/phase.h"

namespace pdopt::engine {
namespace {

// from_int8(to_int8(x, step), step)  ->  clip(round(x / step), -128, 127) * step
//
// In floats throughout, so that it can run at the end of the layer before it.
bool quantize_in_floats(Rewriter& rewriter, Op& op) {
  const Op* before = op.is(ops::from_int8) ? producer_of(op.input(), ops::to_int8) : nullptr;
  if (!before || before->input()->dtype() != DType::kFloat32) return false;
  const auto is_number = [](const Value* step) {
    return step->dtype() == DType::kFloat32 && element_count(step->shape()) == 1;
  };
  if (!is_number(before->input("Step")) || !is_number(op.input("Step"))) return false;
  Value* steps = rewriter.quotient(before->input(), rewriter.reshape(before->input("Step"), {}));
  steps = rewriter.apply(ops::round, steps, {{attr::to_even, true}});
  steps = rewriter.apply(ops::clip, steps, {{attr::min, -128.0}, {attr::max, 127.0}});
  return rewriter.replace(op, rewriter.product(steps, rewriter.reshape(op.input("Step"), {})));
}

}  // namespace

void prepare(Graph& graph) {
  // Weights that are stored in fewer bits are widened here, however much they grow.
  static constexpr Pass kWidening[] = {{"fold-constants", "", fold_constants_at_any_size}};
  static constexpr Pass kQuantizing[] = {{"quantize-in-floats", "", quantize_in_floats}};
  PassContext context{.op_budget = graph.op_id_limit() + size_t{limits::kAddedOps}};
  Rewriter(graph, context).sweep(kWidening);
  simplify(graph, context);
  Rewriter(graph, context).sweep(kQuantizing);
}

}  // namespace pdopt::engine
