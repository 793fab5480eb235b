// f(a), f(a)                 ->  one f(a), read twice
// f(w1), g(w2) with w1 = w2  ->  f(w1), g(w1)
#include "passes/passes.h"

namespace pdopt {

bool merge_duplicate_weights(Rewriter& rewriter, Op& op) {
  std::optional<OpSpec> merged;
  for (size_t i = 0; i < op.inputs.size(); ++i) {
    Value* weight = op.inputs[i].value;
    Value* twin = weight->data ? rewriter.twins().of(weight) : weight;
    if (twin == weight) continue;
    if (!merged) merged = op;
    merged->inputs[i].value = twin;
  }
  return merged && rewriter.replace(op, std::move(*merged));
}

bool merge_duplicate_ops(Rewriter& rewriter, Op& op) {
  const Op* twin = has_trait(&op, Trait::kIsRandom) ? nullptr : rewriter.twins().of(op);
  return twin && rewriter.replace(op, twin->results);
}

}  // namespace pdopt
