// From a graph with Paddle's meaning to one made only of what the runtime computes correctly.
#pragma once

#include "paddlejs/format/document.h"
#include "paddlejs/runtime/runtime.h"
#include "passes/phase.h"

namespace pdopt::paddlejs {

// The runtime does non-maximum suppression in JavaScript. This makes its inputs the graph's outputs, and describes it.
// It comes before any pass, while those tensors still have their names.
// The runtime gives only the rows, so outputs that count or number those go to `dropped`.
std::vector<PostOp> detach_post_ops(Graph& graph, Names& dropped);

// Afterwards every tensor is float32 and has four dimensions, but for weights and outputs. An op that cannot be lowered
// stays, and is refused.
std::span<const Phase> lowering_phases(Runtime runtime);

}  // namespace pdopt::paddlejs
