#pragma once

#include "ir/graph.h"

namespace pdopt::engine {

// Runs the passes that every target shares, and those that only suit a graph which is never written.
void prepare(Graph& graph);

}  // namespace pdopt::engine
