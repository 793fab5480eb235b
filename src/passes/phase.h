// The order in which passes run. A target lists its phases, and each phase sweeps the graph with some passes.
#pragma once

#include "passes/passes.h"

namespace pdopt {

struct Phase {
  std::string_view name;
  std::span<const Pass> passes;
  // It sweeps until nothing changes, but no more often than this.
  int most_sweeps = 1;
  // Before each sweep, the target-neutral passes run if the graph has changed since they last did.
  bool simplifies_first = false;
  // It changes element types, and leaves behind any op that cannot follow.
  bool changes_types = false;
  // Work on the whole graph, ahead of the sweeps.
  void (*step)(Rewriter& rewriter) = nullptr;
};

// Real models settle in two or three sweeps. The bound keeps the time linear for any graph.
inline constexpr int kSweepsToSettle = 12;

// Runs the target-neutral passes until nothing changes.
void simplify(Graph& graph, PassContext& context, std::span<const Pass> neutral = neutral_passes());

// Simplifies, and then runs each phase. One that is stopped by its bound is noted in `context.unsettled`.
void run_phases(Graph& graph, PassContext& context, std::span<const Phase> phases,
                std::span<const Pass> neutral = neutral_passes());

}  // namespace pdopt
