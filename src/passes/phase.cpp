#include "passes/phase.h"

namespace pdopt {

void simplify(Graph& graph, PassContext& context, std::span<const Pass> neutral) {
  Rewriter rewriter(graph, context);
  for (int sweep = 0; sweep < kSweepsToSettle; ++sweep) {
    if (!rewriter.sweep(neutral)) return;
  }
  context.unsettled["simplify"] = kSweepsToSettle;
}

void run_phases(Graph& graph, PassContext& context, std::span<const Phase> phases, std::span<const Pass> neutral) {
  if constexpr (kValidatesRewrites) require_valid(graph, context.type_check, "the reader");
  simplify(graph, context, neutral);
  std::vector<Pass> between_phases(neutral.begin(), neutral.end());
  std::erase_if(between_phases, [](const Pass& pass) { return pass.would_undo_lowering; });
  Rewriter rewriter(graph, context);
  bool is_simplified = true;
  for (const Phase& phase : phases) {
    if (phase.changes_types) context.type_check = TypeCheck::kShapesOnly;
    if (phase.step) phase.step(rewriter);
    int sweeps = 0;
    for (; sweeps < phase.most_sweeps; ++sweeps) {
      if (phase.simplifies_first && !std::exchange(is_simplified, true)) simplify(graph, context, between_phases);
      if (!rewriter.sweep(phase.passes)) break;
      is_simplified = false;
    }
    if constexpr (kValidatesRewrites) require_valid(graph, context.type_check, cat("the phase ", phase.name));
    // A phase of a single sweep is not meant to settle.
    if (sweeps == phase.most_sweeps && sweeps > 1) context.unsettled[phase.name] = sweeps;
  }
}

}  // namespace pdopt
