#include "onnx/pack/narrow_initializers.h"

#include <algorithm>

#include "importer/naming.h"
#include "onnx/read/tensors.h"

namespace pdopt::onnx {
namespace {

// The shape that broadcasts `count` scales over the next axes of a weight, from `axis` on, which it moves past them.
Shape shape_of_scales(const Shape& weight, int64_t count, size_t& axis) {
  Shape shape(weight.size(), 1);
  for (; element_count(shape) < count; ++axis) shape[axis] = weight[axis];
  return without_leading_ones(shape);
}

bool is_cast_to_float(const NodeProto& node) {
  return node.op_type() == "Cast" && is_standard_domain(node.domain()) && node.input_size() == 1 &&
         node.output_size() == 1 && from_onnx::attributes_of(node).get_or<int64_t>("to", 0) == TensorProto::FLOAT;
}

}  // namespace

int64_t size_in_onnx(const StoredTensor& stored) {
  constexpr int64_t kBytesOfANode = 64;
  const auto& [width, rows, columns] = stored.encoding;
  const int64_t nodes = width == Width::kFloat ? 0 : rows == 0 ? 1 : 3;
  // The scales have two bytes there, and four here.
  return static_cast<int64_t>(stored.bytes.size()) + 2 * (rows + columns) + nodes * kBytesOfANode;
}

NarrowInitializers::NarrowInitializers(GraphProto& graph, Summary& summary) : graph_(graph), summary_(summary) {
  for (const std::string_view name : names_defined_in(graph)) names_.emplace(name);
  for (const NodeProto& node : graph.node()) {
    for (const std::string_view name : names_defined_within(node)) names_.emplace(name);
  }
}

void NarrowInitializers::widen_halves() {
  NameMap<int64_t> readers;
  for (const auto* ports : {&graph_.input(), &graph_.output()}) {
    for (const ValueInfoProto& port : *ports) ++readers[port.name()];
  }
  for (NodeProto& node : *graph_.mutable_node()) {
    for (const std::string& name : node.input()) ++readers[name];
    for_each_capture(node, [&](const std::string& name) { ++readers[name]; });
  }
  NameMap<TensorProto*> halves;
  for (TensorProto& tensor : *graph_.mutable_initializer()) {
    if (tensor.data_type() == TensorProto::FLOAT16 && readers[tensor.name()] == 1) halves[tensor.name()] = &tensor;
  }
  NameSet widened;
  const auto widens = [&](const NodeProto& node) {
    if (!is_cast_to_float(node) || !halves.contains(node.input(0))) return false;
    TensorProto& tensor = *halves[node.input(0)];
    const Result<Tensor> values = from_onnx::values_of(tensor);
    if (!values) return false;
    tensor.set_name(*widened.insert(node.output(0)).first);
    tensor.set_data_type(TensorProto::FLOAT);
    tensor.clear_int32_data();
    tensor.set_raw_data(std::string(values->bytes().text()));
    if (--summary_.op_counts["Cast"] == 0) summary_.op_counts.erase("Cast");
    return true;
  };
  auto& nodes = *graph_.mutable_node();
  nodes.erase(std::remove_if(nodes.begin(), nodes.end(), widens), nodes.end());
  std::erase_if(summary_.nodes, [&](const Node& node) { return widened.contains(node.outputs.front().name); });
}

std::string NarrowInitializers::new_name() {
  while (names_.contains(cat(kUnnamedPrefix, ++unnamed_))) {
  }
  return cat(kUnnamedPrefix, unnamed_);
}

NodeProto& NarrowInitializers::add_node(Word type, const Names& inputs, const Shape& shape, const std::string& output) {
  NodeProto& node = *nodes_.Add();
  node.set_op_type(type.str());
  for (const Name input : inputs) node.add_input(input.str());
  node.add_output(output);
  ++summary_.op_counts[type.str()];
  const TensorType weight{DType::kFloat32, shape};
  listed_.push_back({type, {{inputs.front(), weight}}, {{output, weight}}});
  return node;
}

std::string NarrowInitializers::add_scales(const Shape& shape, const Bytes& words) {
  TensorProto& tensor = *graph_.add_initializer();
  tensor.set_name(new_name());
  tensor.set_data_type(TensorProto::FLOAT);
  for (const int64_t size : shape) tensor.add_dims(size);
  // Each is the upper half of a float.
  std::string& floats = *tensor.mutable_raw_data();
  for (size_t at = 0; at < words.size(); at += 2) floats.append(2, '\0').append(words.text().substr(at, 2));
  return tensor.name();
}

void NarrowInitializers::store(TensorProto& tensor, const StoredTensor& stored) {
  const auto& [width, rows, columns] = stored.encoding;
  const Shape shape(tensor.dims().begin(), tensor.dims().end());
  const size_t code_bytes = element_count(shape) * static_cast<int64_t>(width) / 8;
  tensor.set_raw_data(std::string(stored.bytes.slice(2 * (rows + columns), code_bytes).text()));
  if (width == Width::kFloat) return;
  const std::string name = tensor.name();
  tensor.set_name(new_name());
  tensor.set_data_type(width == Width::kHalf ? TensorProto::FLOAT16 : TensorProto::INT8);

  std::string last = rows == 0 ? name : new_name();
  AttributeProto& to = *add_node("Cast", {tensor.name()}, shape, last).add_attribute();
  to.set_name("to");
  to.set_type(AttributeProto::INT);
  to.set_i(TensorProto::FLOAT);
  if (rows == 0) return;
  size_t axis = 0;
  const std::string of_rows = add_scales(shape_of_scales(shape, rows, axis), stored.bytes.slice(0, 2 * rows));
  const std::string of_columns =
      add_scales(shape_of_scales(shape, columns, axis), stored.bytes.slice(2 * rows, 2 * columns));
  last = add_node("Mul", {last, of_rows}, shape, new_name()).output(0);
  add_node("Mul", {last, of_columns}, shape, name);
}

void NarrowInitializers::finish() {
  nodes_.MergeFrom(graph_.node());
  graph_.mutable_node()->Swap(&nodes_);
  if (!summary_.nodes.empty()) summary_.nodes.insert(summary_.nodes.begin(), listed_.begin(), listed_.end());
}

}  // namespace pdopt::onnx
