#include "onnx/writer.h"

#include "ir/recipe.h"
#include "onnx/naming.h"
#include "onnx/serialize.h"
#include "onnx/translate.h"
#include "onnx/webgpu.h"

namespace pdopt::onnx {
namespace {

std::vector<NamedType> named_types(const Wires& wires) {
  std::vector<NamedType> types;
  for (const Wire wire : wires) {
    if (wire) types.push_back({wire->name, {wire->dtype, wire->shape.value_or(Shape{kUnknown})}});
  }
  return types;
}

std::vector<NamedType> named_types(const std::vector<Network::Port>& ports) {
  std::vector<NamedType> types;
  for (const Network::Port& port : ports) types.push_back({port.wire->name, {port.wire->dtype, port.shape}});
  return types;
}

Summary summarize(const Network& network, const Wires& constants, int64_t file_bytes, bool list_nodes) {
  Summary summary{.format = "onnx", .inputs = named_types(network.inputs), .outputs = named_types(network.outputs)};
  for (const Wire constant : constants) summary.weight_bytes += byte_size(constant->data->type());
  summary.model_bytes = file_bytes - summary.weight_bytes;
  for (const Network::Node* node : network.nested_nodes()) {
    const auto& [type, inputs, outputs, attrs, bodies, origin] = *node;
    ++summary.op_counts[std::string(type)];
    if (list_nodes) summary.nodes.push_back({type, named_types(inputs), named_types(outputs), attrs, origin});
  }
  return summary;
}

}  // namespace

std::optional<Written> write_model(const Model& model, const Refusals& refusals, const WriteOptions& options,
                                   Diagnostics& diagnostics) {
  Network network(options.opset);
  translate(model.graph, refusals, network, diagnostics);
  if (has_errors(diagnostics)) return std::nullopt;
  const Wires constants = network.prune();
  assign_names(network, constants, diagnostics);
  const OutputFile file{"model.onnx", serialize(network, constants, recipe_of(model))};
  Written written{{file}, summarize(network, constants, file.size(), options.list_nodes)};
  for (Diagnostic& note : find_webgpu_fallbacks(written.summary)) diagnostics.push_back(std::move(note));
  return written;
}

}  // namespace pdopt::onnx
