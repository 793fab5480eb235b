// The layers' weights, packed once for every size of input.
#pragma once

#include <map>
#include <memory>

#include "engine/stages.h"
#include "ops/layers.h"

namespace pdopt::engine {

struct PackedLayer {
  // One of these two.
  std::shared_ptr<const PackedFilter> filter;
  std::shared_ptr<const PackedMatrix> matrix;
  Tensor bias;
  const Value* source = nullptr;  // The weight that was packed.
};

using PackedLayers = std::map<const Op*, PackedLayer>;

// Packs each float32 layer that runs with constant weights. A weight that only such layers read loses its own values.
PackedLayers pack_layers(Graph& graph, const Schedule& schedule);

}  // namespace pdopt::engine
