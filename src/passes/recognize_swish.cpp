// x * sigmoid(x * beta)  ->  swish(x, beta)
#include <cmath>

#include "passes/matching.h"
#include "passes/passes.h"

namespace pdopt {

bool recognize_swish(Rewriter& rewriter, Op& op) {
  if (op.type != ops::elementwise_mul || op.result()->dtype() != DType::kFloat32) return false;
  for (const bool gate_first : {false, true}) {
    Value* x = op.input(gate_first ? SlotName("Y") : "X");
    const Op* gate = sole_producer_of(op.input(gate_first ? SlotName("X") : "Y"), ops::sigmoid);
    if (!gate) continue;
    const Scaled inside = gate->input() == x ? Scaled{x, {}} : through_scale(gate->input());
    if (inside.source != x || inside.by.bias != 0 || !std::isfinite(inside.by.factor)) continue;
    return rewriter.replace(op, rewriter.apply(ops::swish, x, {{attr::beta, inside.by.factor}}));
  }
  return false;
}

}  // namespace pdopt
