#pragma once

#include "onnx/network.h"
#include "passes/target.h"

namespace pdopt::onnx {

// Hands every op to its mapper. One that is refused adds an error and does not stop the rest, so that one run reports
// them all; the network is then of no use.
void translate(const Graph& graph, const Refusals& refusals, Network& network, Diagnostics& diagnostics);

}  // namespace pdopt::onnx
