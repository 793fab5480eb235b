// A narrow weight in ONNX is an initializer of half floats or of int8, a Cast to float32, and a Mul for the scales of
// each side. A runtime computes those once, as it creates the session, whereas it would run a DequantizeLinear each
// time. They also serve every opset.
#pragma once

#include "base/hash_tables.h"
#include "ir/summary.h"
#include "onnx/format/schema.h"
#include "packing/stored_tensor.h"

namespace pdopt::onnx {

// With the nodes that widen it.
int64_t size_in_onnx(const StoredTensor& stored);

class NarrowInitializers {
 public:
  // The summary is kept up to date with the graph.
  NarrowInitializers(GraphProto& graph, Summary& summary);

  // Makes a float32 initializer of each that holds half floats and is read by one Cast alone.
  void widen_halves();
  // `tensor` is one of the graph's float32 initializers.
  void store(TensorProto& tensor, const StoredTensor& stored);
  // Puts the new nodes ahead of the others.
  void finish();

 private:
  std::string new_name();
  NodeProto& add_node(Word type, const Names& inputs, const Shape& shape, const std::string& output);
  std::string add_scales(const Shape& shape, const Bytes& words);

  GraphProto& graph_;
  Summary& summary_;
  NameSet names_;
  int64_t unnamed_ = 0;
  google::protobuf::RepeatedPtrField<NodeProto> nodes_;
  std::vector<Node> listed_;
};

}  // namespace pdopt::onnx
