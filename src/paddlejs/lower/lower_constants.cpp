// The runtime reads no size from a tensor, and has no op for a shape or a range. These rewrites are the neutral ones,
// run here as well so that turning those off never leaves a model that cannot run.
#include "paddlejs/lower/lowerings.h"
#include "paddlejs/runtime/abilities.h"
#include "passes/passes.h"

namespace pdopt::paddlejs {
namespace {

// Few boxes take about as many bytes as the JSON of the ops that would compute and join them, and save their shaders.
bool is_better_stored(const Op& op) {
  constexpr int64_t kFewBytes = 16384;
  return op.type == ops::density_prior_box || byte_size(op.result()->type) <= kFewBytes ||
         !computes_prior_boxes(op.attrs);
}

}  // namespace

bool lower_constants(Rewriter& rewriter, Op& op) {
  if (prune_size_tensors(rewriter, op)) return true;
  if (op.input("ScaleTensor")) return simplify_scales(rewriter, op);
  if (has_trait(&op, Trait::kFills)) return simplify_fills(rewriter, op);
  if (has_trait(&op, Trait::kMakesPriors)) return is_better_stored(op) && fold_constants_at_any_size(rewriter, op);
  const bool is_size = op.result()->inferred_values && !is_float(op.result()->dtype());
  return (is_size || op.is(ops::range, ops::sin, ops::cos, ops::clip)) && fold_constants_at_any_size(rewriter, op);
}

}  // namespace pdopt::paddlejs
