#include "onnx/read/int8_weights.h"

#include "base/hash_tables.h"
#include "base/json.h"
#include "onnx/format/int8_layers.h"
#include "onnx/read/tensors.h"

namespace pdopt::from_onnx {
namespace {

// Whether the scales broadcast along this axis of the codes, and along no other.
bool runs_along(const TensorProto* scales, const Shape& codes, int64_t axis) {
  return scales && scales->data_type() == TensorProto::FLOAT && scales->dims_size() <= rank(codes) &&
         with_leading_ones({scales->dims().begin(), scales->dims().end()}, rank(codes)) ==
             with_dim(Shape(codes.size(), 1), axis, codes[axis]);
}

}  // namespace

std::vector<StoredInt8> detach_int8_weights(GraphProto& graph) {
  const Result<rapidjson::Document> list = parse_json(onnx::entry_in(graph.metadata_props(), onnx::kInt8LayersEntry));
  if (!list) return {};
  NameMap<const TensorProto*> initializers;
  NameMap<NodeProto*> makers;
  for (const TensorProto& tensor : graph.initializer()) initializers[tensor.name()] = &tensor;
  for (const ValueInfoProto& input : graph.input()) initializers.erase(input.name());
  for (NodeProto& node : *graph.mutable_node()) {
    if (node.output_size() == 1 && onnx::is_standard_domain(node.domain())) makers[node.output(0)] = &node;
  }
  const auto maker_of = [&](std::string_view name, std::string_view type, int inputs) {
    NodeProto* node = makers[std::string(name)];
    return node && node->op_type() == type && node->input_size() == inputs ? node : nullptr;
  };
  std::vector<StoredInt8> weights;
  for (const Json& entry : elements(&*list)) {
    const std::string_view name = as_string(&entry).value_or("");
    NodeProto* second = maker_of(name, "Mul", 2);
    const NodeProto* first = second ? maker_of(second->input(0), "Mul", 2) : nullptr;
    const NodeProto* cast = first ? maker_of(first->input(0), "Cast", 1) : nullptr;
    if (!cast || attributes_of(*cast).get_or<int64_t>("to", 0) != TensorProto::FLOAT) continue;
    const StoredInt8 weight{name, initializers[cast->input(0)], initializers[first->input(1)],
                            initializers[second->input(1)]};
    if (!weight.codes || weight.codes->data_type() != TensorProto::INT8) continue;
    const Shape shape(weight.codes->dims().begin(), weight.codes->dims().end());
    if (rank(shape) < 2 || !runs_along(weight.first_scales, shape, 0) || !runs_along(weight.second_scales, shape, 1))
      continue;
    weights.push_back(weight);
    second->set_output(0, "");
    makers.erase(name);  // So that a name which is listed twice counts once.
  }
  return weights;
}

}  // namespace pdopt::from_onnx
