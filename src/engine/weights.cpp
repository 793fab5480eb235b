#include "engine/weights.h"

#include <algorithm>

#include "base/hash_tables.h"

namespace pdopt::engine {
namespace {

// Layers that share a weight, as the heads of a detector do, also share its packed form.
class Packer {
 public:
  explicit Packer(const Int8Weights& int8_weights) : int8_weights_(int8_weights) {}

  PackedLayer pack(const Op& op, const Value& weight) {
    const bool convolves = has_trait(&op, Trait::kConvolves);
    PackedLayer layer = convolves ? pack_filter(op, weight) : pack_matrix(op, weight);
    const Value* bias = op.input("Bias");
    layer.bias = padded_bias(bias ? &*bias->data : nullptr,
                             convolves ? op.result()->shape()[1] : layer.matrix->packed().columns);
    return layer;
  }

 private:
  PackedLayer pack_filter(const Op& op, const Value& weight) {
    if (int8_weights_.contains(&weight)) return {.filter = std::make_shared<PackedFilter>(int8_weights_.at(&weight))};
    const kernels::ConvolutionMethod& method =
        pays_for_winograd(op) ? kernels::kWinograd : exact_method(op.type, op.attrs, weight.shape());
    PackedLayer& shared = packed_[{weight.id, op.attrs[attr::groups], reinterpret_cast<intptr_t>(&method)}];
    if (!shared.filter) shared.filter = std::make_shared<PackedFilter>(op.type, op.attrs, *weight.data, method);
    return shared;
  }

  PackedLayer pack_matrix(const Op& op, const Value& weight) {
    const bool is_transposed = op.attrs.get_or(attr::trans_y, false);
    if (int8_weights_.contains(&weight))
      return {.matrix = std::make_shared<PackedMatrix>(int8_weights_.at(&weight), is_transposed)};
    PackedLayer& shared = packed_[{weight.id, is_transposed ? 1 : 0}];
    if (!shared.matrix) {
      shared.matrix =
          std::make_shared<PackedMatrix>(weight.data->floats().data(), weight.shape()[is_transposed ? 1 : 0],
                                         weight.shape()[is_transposed ? 0 : 1], is_transposed);
    }
    return shared;
  }

  const Int8Weights& int8_weights_;
  std::map<Ints, PackedLayer> packed_;
};

}  // namespace

PackedLayers pack_layers(Graph& graph, const Int8Weights& int8_weights) {
  PackedLayers layers;
  Packer packer(int8_weights);
  HashMap<uint32_t, size_t> packed_uses;
  for (const Op* op : graph.sorted_ops()) {
    if (!can_be_packed(*op)) continue;
    Value* weight = op->input(weight_slot(*op));
    if (!weight->data) continue;
    layers[op] = packer.pack(*op, *weight);
    // Freed at once, so that the next layer can be packed into its memory. The value stays a weight, with no values.
    if (++packed_uses[weight->id] == weight->uses.size()) weight->data = Tensor();
  }
  return layers;
}

}  // namespace pdopt::engine
