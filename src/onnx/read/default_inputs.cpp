#include "onnx/read/default_inputs.h"

#include <algorithm>

namespace pdopt::from_onnx {

DefaultInputs default_inputs_of(const ModelProto& model) {
  // Before this version, every initializer had to be listed as an input.
  constexpr int64_t kFirstWithDefaults = 4;
  // So few cost little as inputs, whatever they are.
  constexpr size_t kFew = 4;
  DefaultInputs defaults;
  if (model.ir_version() < kFirstWithDefaults) return defaults;
  const GraphProto& graph = model.graph();
  NameSet inputs;
  for (const ValueInfoProto& input : graph.input()) inputs.insert(input.name());
  for (const TensorProto& tensor : graph.initializer()) {
    if (inputs.contains(tensor.name())) defaults.values.emplace(tensor.name(), &tensor);
  }
  const auto is_layer_of_input = [&](const NodeProto& node) {
    return is_one_of(node.op_type(), "Conv ConvTranspose Gemm MatMul") && node.input_size() > 1 &&
           defaults.values.contains(node.input(1));
  };
  defaults.are_just_weights = defaults.values.size() > kFew && std::ranges::any_of(graph.node(), is_layer_of_input);
  return defaults;
}

}  // namespace pdopt::from_onnx
