#include "engine/weights.h"

#include <algorithm>

#include "base/hash_tables.h"

namespace pdopt::engine {
namespace {

bool pays_for_winograd(const Op& op, const Shape& filter) {
  constexpr int64_t kLeastChannels = 8;
  // With fewer tiles, reading four times the weights takes longer than the multiplications that it saves.
  constexpr int64_t kLeastTiles = 12;
  // What an open side is taken to be. Layers with many channels lie deep in a network, where the images are small.
  const int64_t usual_side = filter[0] * filter[1] > 256 * 512 ? 8 : 32;
  if (op.type != ops::conv2d || filter[2] != 3 || filter[3] != 3 || std::min(filter[0], filter[1]) < kLeastChannels ||
      op.attrs[attr::groups] != 1 || op.attrs[attr::strides] != Ints{1, 1} || op.attrs[attr::dilations] != Ints{1, 1}) {
    return false;
  }
  double pixels = 1;
  double tiles = 1;
  for (const int64_t size : std::span(op.result()->shape()).subspan(2)) {
    pixels *= static_cast<double>(is_known(size) ? size : usual_side);
    tiles *= std::ceil(static_cast<double>(is_known(size) ? size : usual_side) / kernels::kWinogradTile);
  }
  // A tile costs as much as four pixels, and more with its transforms.
  return tiles >= kLeastTiles && pixels >= 7 * tiles;
}

Value* weight_to_pack(const Op& op) {
  if (!has_trait(&op, Trait::kLayer)) return nullptr;
  Value* weight = op.input(op.is(ops::fc) ? SlotName("W") : op.is(ops::matmul_v2) ? SlotName("Y") : "Filter");
  const auto suits = [&](const Operand& operand) {
    return operand.value->dtype() == DType::kFloat32 && (operand.slot == "X" || operand.value->data);
  };
  const bool is_matrix = has_trait(&op, Trait::kConvolves) || weight->rank() == 2;
  return is_matrix && std::ranges::all_of(op.inputs, suits) && weight->data->size() > 0 ? weight : nullptr;
}

// Layers that share a weight, as the heads of a detector do, also share its packed form.
class Packer {
 public:
  PackedLayer pack(const Op& op, const Value& weight) {
    const Shape& shape = weight.shape();
    const bool convolves = has_trait(&op, Trait::kConvolves);
    const bool is_transposed = op.attrs.get_or(attr::trans_y, false);
    const kernels::ConvolutionMethod* method = nullptr;
    if (convolves)
      method = pays_for_winograd(op, shape) ? &kernels::kWinograd : &exact_method(op.type, op.attrs, shape);
    PackedLayer& shared = packed_[{weight.id, reinterpret_cast<intptr_t>(method),
                                   convolves ? op.attrs[attr::groups] : int64_t{is_transposed}}];
    const int64_t columns = shape[is_transposed ? 0 : 1];
    if (!shared.source && convolves) {
      shared.filter = std::make_shared<PackedFilter>(op.type, op.attrs, *weight.data, *method);
    } else if (!shared.source) {
      shared.matrix = std::make_shared<PackedMatrix>(weight.data->floats().data(), shape[is_transposed ? 1 : 0],
                                                     columns, is_transposed);
    }
    shared.source = &weight;
    PackedLayer layer = shared;
    const Value* bias = op.input("Bias");
    layer.bias = padded_bias(bias ? &*bias->data : nullptr, convolves ? op.result()->shape()[1] : columns);
    return layer;
  }

 private:
  std::map<Ints, PackedLayer> packed_;
};

}  // namespace

PackedLayers pack_layers(Graph& graph, const Schedule& schedule) {
  PackedLayers layers;
  Packer packer;
  HashMap<uint32_t, size_t> packed_uses;
  for (const Op* op : graph.sorted_ops()) {
    Value* weight = schedule.timings[op->id] == Timing::kWhileRunning ? weight_to_pack(*op) : nullptr;
    if (!weight) continue;
    layers[op] = packer.pack(*op, *weight);
    // Freed at once, so that the next layer can be packed into its memory. The value stays a weight, with no values.
    if (++packed_uses[weight->id] == weight->uses.size()) weight->data = Tensor();
  }
  return layers;
}

}  // namespace pdopt::engine
