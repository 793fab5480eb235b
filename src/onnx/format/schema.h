// ONNX's messages, under short names.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "ir/shape.h"
#include "onnx.pb.h"

namespace pdopt {

using ::onnx::AttributeProto;
using ::onnx::GraphProto;
using ::onnx::ModelProto;
using ::onnx::NodeProto;
using ::onnx::TensorProto;
using ::onnx::ValueInfoProto;

namespace onnx {

// Nothing for an element type that the graph does not have.
std::optional<DType> dtype_of(int64_t element_type);

// What the tensor's values take in the file, or near enough.
int64_t payload_bytes(const TensorProto& tensor);

inline bool is_standard_domain(std::string_view domain) { return domain.empty() || domain == "ai.onnx"; }

// The graphs that a node holds in its attributes.
std::vector<const GraphProto*> bodies_of(const NodeProto& node);

// The node itself, and all those within its bodies.
std::vector<const NodeProto*> with_inner_nodes(const NodeProto& node);

// Adds the nodes within the node's bodies to the counts, by their types.
void count_inner_nodes(const NodeProto& node, std::map<std::string, int64_t>& counts);

// Visits each place where the node's bodies name a tensor of the graph around the node.
void for_each_capture(NodeProto& node, const std::function<void(std::string& name)>& visit);

// The tensors that a graph takes, stores or computes, without those of its nodes' bodies.
std::vector<std::string_view> names_defined_in(const GraphProto& graph);

// The same for the bodies of a node, and for those within them.
std::vector<std::string_view> names_defined_within(const NodeProto& node);

using Metadata = google::protobuf::RepeatedPtrField<::onnx::StringStringEntryProto>;

// Empty if there is no such entry.
std::string_view entry_in(const Metadata& metadata, std::string_view key);
// Says whether that was a change.
bool set_entry(Metadata& metadata, const std::string& key, const std::string& value);
// Says whether there was one.
bool remove_entry(Metadata& metadata, std::string_view key);

}  // namespace onnx
}  // namespace pdopt
