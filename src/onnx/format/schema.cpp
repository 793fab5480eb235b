#include "onnx/format/schema.h"

#include <algorithm>
#include <array>

#include "base/hash_tables.h"
#include "onnx/format/element_type.h"

namespace pdopt::onnx {
namespace {

// In the order of DType.
constexpr std::array kElementTypes{TensorProto::BOOL,  TensorProto::INT8,  TensorProto::UINT8, TensorProto::INT16,
                                   TensorProto::INT32, TensorProto::INT64, TensorProto::FLOAT, TensorProto::DOUBLE};

void visit_captures(GraphProto& body, const std::function<void(std::string& name)>& visit) {
  NameSet own{""};
  for (const std::string_view name : names_defined_in(body)) own.emplace(name);
  const auto visit_unless_own = [&](std::string& name) {
    if (!own.contains(name)) visit(name);
  };
  for (NodeProto& node : *body.mutable_node()) {
    std::ranges::for_each(*node.mutable_input(), visit_unless_own);
    for_each_capture(node, visit_unless_own);
  }
  for (ValueInfoProto& output : *body.mutable_output()) visit_unless_own(*output.mutable_name());
}

}  // namespace

int32_t element_type(DType dtype) { return kElementTypes[static_cast<size_t>(dtype)]; }

std::optional<DType> dtype_of(int64_t element_type) {
  const auto found = std::ranges::find(kElementTypes, element_type);
  if (found == kElementTypes.end()) return std::nullopt;
  return static_cast<DType>(found - kElementTypes.begin());
}

int64_t payload_bytes(const TensorProto& tensor) {
  return std::ssize(tensor.raw_data()) + int64_t{4} * tensor.float_data_size() + int64_t{8} * tensor.double_data_size();
}

std::vector<const GraphProto*> bodies_of(const NodeProto& node) {
  std::vector<const GraphProto*> bodies;
  for (const AttributeProto& attribute : node.attribute()) {
    if (attribute.has_g()) bodies.push_back(&attribute.g());
    for (const GraphProto& body : attribute.graphs()) bodies.push_back(&body);
  }
  return bodies;
}

std::vector<const NodeProto*> with_inner_nodes(const NodeProto& node) {
  std::vector<const NodeProto*> all{&node};
  for (size_t next = 0; next < all.size(); ++next) {
    for (const GraphProto* body : bodies_of(*all[next])) {
      for (const NodeProto& inner : body->node()) all.push_back(&inner);
    }
  }
  return all;
}

void count_inner_nodes(const NodeProto& node, std::map<std::string, int64_t>& counts) {
  for (const NodeProto* inner : with_inner_nodes(node)) {
    if (inner != &node) ++counts[inner->op_type()];
  }
}

void for_each_capture(NodeProto& node, const std::function<void(std::string& name)>& visit) {
  for (AttributeProto& attribute : *node.mutable_attribute()) {
    if (attribute.has_g()) visit_captures(*attribute.mutable_g(), visit);
    for (GraphProto& body : *attribute.mutable_graphs()) visit_captures(body, visit);
  }
}

std::vector<std::string_view> names_defined_in(const GraphProto& graph) {
  std::vector<std::string_view> names;
  for (const ValueInfoProto& input : graph.input()) names.emplace_back(input.name());
  for (const TensorProto& tensor : graph.initializer()) names.emplace_back(tensor.name());
  for (const auto& sparse : graph.sparse_initializer()) names.emplace_back(sparse.values().name());
  for (const NodeProto& node : graph.node()) names.insert(names.end(), node.output().begin(), node.output().end());
  return names;
}

std::vector<std::string_view> names_defined_within(const NodeProto& node) {
  std::vector<std::string_view> names;
  for (const NodeProto* each : with_inner_nodes(node)) {
    for (const GraphProto* body : bodies_of(*each)) std::ranges::copy(names_defined_in(*body), back_inserter(names));
  }
  return names;
}

std::string_view entry_in(const Metadata& metadata, std::string_view key) {
  const auto found = std::ranges::find(metadata, key, &::onnx::StringStringEntryProto::key);
  return found == metadata.end() ? std::string_view() : found->value();
}

bool remove_entry(Metadata& metadata, std::string_view key) {
  const int before = metadata.size();
  metadata.erase(
      std::remove_if(metadata.begin(), metadata.end(), [&](const auto& entry) { return entry.key() == key; }),
      metadata.end());
  return metadata.size() < before;
}

bool set_entry(Metadata& metadata, const std::string& key, const std::string& value) {
  const auto found = std::ranges::find(metadata, key, &::onnx::StringStringEntryProto::key);
  if (found != metadata.end() && found->value() == value) return false;
  ::onnx::StringStringEntryProto& entry = found == metadata.end() ? *metadata.Add() : *found;
  entry.set_key(key);
  entry.set_value(value);
  return true;
}

}  // namespace pdopt::onnx
