#pragma once

#include "onnx/write/network.h"
#include "passes/target.h"

namespace pdopt::onnx {

struct Source;

// Hands every op to its mapper. One that is refused adds an error and does not stop the rest, so that one run reports
// them all; the network is then of no use. `source` is null unless the graph was read from ONNX.
void translate(const Graph& graph, const Refusals& refusals, const Source* source, Network& network,
               Diagnostics& diagnostics);

// Whether the op's mapper writes it as a single node, and has nothing to say about it.
bool takes_one_node(const Graph& graph, const Op& op, int64_t opset);

}  // namespace pdopt::onnx
