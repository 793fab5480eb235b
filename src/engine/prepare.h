#pragma once

#include <map>

#include "ops/layers.h"

namespace pdopt::engine {

// For the layers that compute in int8, by the weights that stand for theirs in the graph. Those hold no values.
using Int8Weights = std::map<const Value*, Int8Weight>;

// Runs the passes that every target shares, and those that only suit a graph which is never written.
Int8Weights prepare(Graph& graph);

// Whether the op is a layer in float32 that could be packed once its weight is constant.
bool can_be_packed(const Op& op);

}  // namespace pdopt::engine
