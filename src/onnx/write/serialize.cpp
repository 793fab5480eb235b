// Each node and tensor is a small message of its own, written as soon as it is filled in. One ModelProto would hold a
// copy of every weight, and its serialization another.
#include "onnx/write/serialize.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <array>

#include "onnx/format/element_type.h"
#include "onnx/format/opsets.h"
#include "onnx/format/source.h"
#include "onnx/write/naming.h"

namespace pdopt::onnx {
namespace {

// What goes before the `size` bytes of a field that holds a message or bytes.
std::string field_header(int field, size_t size) {
  using Output = google::protobuf::io::CodedOutputStream;
  using Format = google::protobuf::internal::WireFormatLite;
  std::array<uint8_t, 16> header{};
  uint8_t* end = Output::WriteTagToArray(Format::MakeTag(field, Format::WIRETYPE_LENGTH_DELIMITED), header.data());
  return {header.data(), Output::WriteVarint64ToArray(size, end)};
}

std::string as_field(int field, const google::protobuf::MessageLite& message) {
  return field_header(field, message.ByteSizeLong()) + message.SerializeAsString();
}

void fill_attribute(const Attribute& value, AttributeProto& proto) {
  if (const auto* ints = value.get_if<Ints>()) {
    proto.set_type(AttributeProto::INTS);
    for (const int64_t each : *ints) proto.add_ints(each);
  } else if (const auto* text = value.get_if<std::string>()) {
    proto.set_type(AttributeProto::STRING);
    proto.set_s(*text);
  } else if (const auto* words = value.get_if<RawJson>()) {  // Stands for a list of strings, separated by spaces.
    proto.set_type(AttributeProto::STRINGS);
    for (const std::string_view each : words_of(words->text)) proto.add_strings(std::string(each));
  } else if (const auto* real = value.get_if<double>()) {
    proto.set_type(AttributeProto::FLOAT);
    proto.set_f(static_cast<float>(*real));
  } else {
    proto.set_type(AttributeProto::INT);
    proto.set_i(value.get_if<bool>() ? int64_t{*value.get_if<bool>()} : *value.get_if<int64_t>());
  }
}

std::string node_field(const Network::Node& node);

std::string with_nodes(const GraphProto& shell, const std::vector<Network::Node>& nodes) {
  std::string graph = shell.SerializeAsString();
  for (const Network::Node& node : nodes) graph += node_field(node);
  return graph;
}

// The open sizes of a body have no names, as they may change from one turn of a loop to the next.
ValueInfoProto declaration_of(Wire wire, const std::optional<Shape>& sizes,
                              const std::map<int64_t, std::string>& size_names = {}) {
  ValueInfoProto proto;
  proto.set_name(wire->name);
  auto& type = *proto.mutable_type()->mutable_tensor_type();
  type.set_elem_type(element_type(wire->dtype));
  if (!sizes) return proto;
  auto& shape = *type.mutable_shape();
  for (const int64_t size : *sizes) {
    auto& dim = *shape.add_dim();
    if (is_known(size)) dim.set_dim_value(size);
    if (const auto name = size_names.find(size); name != size_names.end()) dim.set_dim_param(name->second);
  }
  return proto;
}

std::string body_field(const Network::Body& body) {
  GraphProto shell;
  shell.set_name(body.attribute.str());
  for (const Wire input : body.inputs) *shell.add_input() = declaration_of(input, input->shape);
  for (const Wire output : body.outputs) *shell.add_output() = declaration_of(output, output->shape);
  const std::string graph = with_nodes(shell, body.nodes);
  AttributeProto attribute;
  attribute.set_name(body.attribute.str());
  attribute.set_type(AttributeProto::GRAPH);
  const std::string content =
      attribute.SerializeAsString() + field_header(AttributeProto::kGFieldNumber, graph.size()) + graph;
  return field_header(::onnx::NodeProto::kAttributeFieldNumber, content.size()) + content;
}

// As it was read, with the names that its tensors have now.
std::string kept_field(const Network::Node& node) {
  if (node.kept->is_default_input) return "";
  NodeProto proto = node.kept->node;
  if (node.kept->is_initializer()) {
    TensorProto& tensor = *proto.mutable_attribute(0)->mutable_t();
    tensor.set_name(node.outputs.front()->name);
    return as_field(GraphProto::kInitializerFieldNumber, tensor);
  }
  const auto rename = [](auto& names, auto next) {
    for (std::string& name : names) {
      if (!name.empty()) name = (*next++)->name;
    }
    return next;
  };
  const auto captured = rename(*proto.mutable_input(), node.inputs.begin());
  rename(*proto.mutable_output(), node.outputs.begin());
  for_each_capture(proto, [&](std::string& name) {
    name = captured[std::ranges::find(node.kept->captured, Name(name)) - node.kept->captured.begin()]->name;
  });
  proto.set_name(node.outputs.front()->name);
  return as_field(GraphProto::kNodeFieldNumber, proto);
}

std::string node_field(const Network::Node& node) {
  if (node.kept) return kept_field(node);
  ::onnx::NodeProto proto;
  proto.set_op_type(std::string(node.type));
  proto.set_name(node.outputs.front()->name);
  for (const Wire input : node.inputs) proto.add_input(input ? input->name : "");
  for (const Wire output : node.outputs) proto.add_output(output->name);
  for (const auto& [name, value] : node.attrs) {
    AttributeProto& attribute = *proto.add_attribute();
    attribute.set_name(name.str());
    fill_attribute(value, attribute);
  }
  std::string content = proto.SerializeAsString();
  for (const Network::Body& body : node.bodies) content += body_field(body);
  return field_header(GraphProto::kNodeFieldNumber, content.size()) + content;
}

// An initializer, up to where its values begin.
std::string initializer_start(Wire constant) {
  TensorProto proto;
  proto.set_name(constant->name);
  proto.set_data_type(element_type(constant->dtype));
  for (const int64_t size : constant->data->shape()) proto.add_dims(size);
  const size_t value_bytes = constant->data->bytes().size();
  const std::string start = proto.SerializeAsString() + field_header(TensorProto::kRawDataFieldNumber, value_bytes);
  return field_header(GraphProto::kInitializerFieldNumber, start.size() + value_bytes) + start;
}

}  // namespace

ModelProto new_frame(const Network& network) {
  ModelProto model;
  model.set_ir_version(lowest_ir_version(network.opset()));
  model.set_producer_name(kProducer);
  ::onnx::OperatorSetIdProto& opset = *model.add_opset_import();
  opset.set_domain("");
  opset.set_version(network.opset());
  GraphProto& shell = *model.mutable_graph();
  shell.set_name("model");
  const std::map<int64_t, std::string> size_names = name_open_sizes(network);
  for (const Network::Port& port : network.inputs)
    *shell.add_input() = declaration_of(port.wire, port.shape, size_names);
  for (const Network::Port& port : network.outputs)
    *shell.add_output() = declaration_of(port.wire, port.shape, size_names);
  return model;
}

std::vector<Bytes> serialize(ModelProto frame, const Network& network, const Wires& constants) {
  std::vector<Bytes> pieces{Bytes(), Bytes::copy_of(with_nodes(frame.graph(), network.nodes))};
  for (const Wire constant : constants) {
    pieces.push_back(Bytes::copy_of(initializer_start(constant)));
    pieces.push_back(constant->data->bytes());
  }
  size_t graph_bytes = 0;
  for (const Bytes& piece : pieces) graph_bytes += piece.size();

  frame.clear_graph();
  pieces.front() = Bytes::copy_of(frame.SerializeAsString() + field_header(ModelProto::kGraphFieldNumber, graph_bytes));
  return pieces;
}

}  // namespace pdopt::onnx
