// The layers' weights, packed once for every size of input.
#pragma once

#include <map>
#include <memory>

#include "engine/prepare.h"
#include "ops/layers.h"

namespace pdopt::engine {

struct PackedLayer {
  // One of these two.
  std::shared_ptr<const PackedFilter> filter;
  std::shared_ptr<const PackedMatrix> matrix;
  Tensor bias;
};

using PackedLayers = std::map<const Op*, PackedLayer>;

// Packs each float32 layer that has constant weights. A weight that only such layers read loses its own values.
PackedLayers pack_layers(Graph& graph, const Int8Weights& int8_weights);

}  // namespace pdopt::engine
