// Each node and tensor is a small message of its own, written as soon as it is filled in. One ModelProto would hold a
// copy of every weight, and its serialization another.
#include "onnx/serialize.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <array>

#include "onnx.pb.h"
#include "onnx/element_type.h"
#include "onnx/naming.h"

namespace pdopt::onnx {
namespace {

using ::onnx::AttributeProto;
using ::onnx::GraphProto;
using ::onnx::ModelProto;
using ::onnx::TensorProto;

// The first version of the file format that has the opset, so that the oldest runtimes can load it.
int64_t lowest_ir_version(int64_t opset) {
  if (opset >= 19) return ::onnx::IR_VERSION_2023_5_5;
  if (opset >= 15) return ::onnx::IR_VERSION_2021_7_30;
  return opset >= 12 ? ::onnx::IR_VERSION_2020_5_8 : ::onnx::IR_VERSION_2019_9_19;
}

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

std::string name_field(std::string_view name) {
  return cat(field_header(GraphProto::kNameFieldNumber, name.size()), name);
}

// The open sizes of a body have no names, as they may change from one turn of a loop to the next.
std::string value_field(int field, Wire wire, const std::optional<Shape>& sizes,
                        const std::map<int64_t, std::string>& size_names = {}) {
  ::onnx::ValueInfoProto proto;
  proto.set_name(wire->name);
  auto& type = *proto.mutable_type()->mutable_tensor_type();
  type.set_elem_type(element_type(wire->dtype));
  if (!sizes) return as_field(field, proto);
  auto& shape = *type.mutable_shape();
  for (const int64_t size : *sizes) {
    auto& dim = *shape.add_dim();
    if (is_known(size)) dim.set_dim_value(size);
    if (const auto name = size_names.find(size); name != size_names.end()) dim.set_dim_param(name->second);
  }
  return as_field(field, proto);
}

std::string body_field(const Network::Body& body) {
  std::string graph = name_field(body.attribute);
  for (const Network::Node& node : body.nodes) graph += node_field(node);
  for (const Wire input : body.inputs) graph += value_field(GraphProto::kInputFieldNumber, input, input->shape);
  for (const Wire output : body.outputs) graph += value_field(GraphProto::kOutputFieldNumber, output, output->shape);
  AttributeProto attribute;
  attribute.set_name(body.attribute.str());
  attribute.set_type(AttributeProto::GRAPH);
  const std::string content =
      attribute.SerializeAsString() + field_header(AttributeProto::kGFieldNumber, graph.size()) + graph;
  return field_header(::onnx::NodeProto::kAttributeFieldNumber, content.size()) + content;
}

std::string node_field(const Network::Node& node) {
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

std::string graph_without_initializers(const Network& network) {
  std::string graph = name_field("model");
  for (const Network::Node& node : network.nodes) graph += node_field(node);
  const std::map<int64_t, std::string> size_names = name_open_sizes(network);
  for (const Network::Port& port : network.inputs)
    graph += value_field(GraphProto::kInputFieldNumber, port.wire, port.shape, size_names);
  for (const Network::Port& port : network.outputs)
    graph += value_field(GraphProto::kOutputFieldNumber, port.wire, port.shape, size_names);
  return graph;
}

}  // namespace

int32_t element_type(DType dtype) {
  // In the order of DType.
  constexpr std::array kTypes{TensorProto::BOOL,  TensorProto::INT8,  TensorProto::UINT8, TensorProto::INT16,
                              TensorProto::INT32, TensorProto::INT64, TensorProto::FLOAT, TensorProto::DOUBLE};
  return kTypes[static_cast<size_t>(dtype)];
}

std::vector<Bytes> serialize(const Network& network, const Wires& constants, const std::optional<RawJson>& recipe) {
  std::vector<Bytes> pieces{Bytes(), Bytes::copy_of(graph_without_initializers(network))};
  for (const Wire constant : constants) {
    pieces.push_back(Bytes::copy_of(initializer_start(constant)));
    pieces.push_back(constant->data->bytes());
  }
  size_t graph_bytes = 0;
  for (const Bytes& piece : pieces) graph_bytes += piece.size();

  ModelProto model;
  model.set_ir_version(lowest_ir_version(network.opset()));
  model.set_producer_name("paddlejs-opt");
  ::onnx::OperatorSetIdProto& opset = *model.add_opset_import();
  opset.set_domain("");
  opset.set_version(network.opset());
  if (recipe) {
    ::onnx::StringStringEntryProto& entry = *model.add_metadata_props();
    entry.set_key("paddlejs-opt.recipe");
    entry.set_value(recipe->text);
  }
  pieces.front() = Bytes::copy_of(model.SerializeAsString() + field_header(ModelProto::kGraphFieldNumber, graph_bytes));
  return pieces;
}

}  // namespace pdopt::onnx
