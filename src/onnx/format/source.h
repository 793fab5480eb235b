// What an ONNX file holds beside its graph's own ops, for the writer to put back.
#pragma once

#include <deque>

#include "base/bytes.h"
#include "ir/graph.h"
#include "onnx/format/schema.h"

namespace pdopt::onnx {

// A node that is written as it was read. In the graph it is an op that we do not know, whose X are the node's inputs
// and whose results are its outputs, without those that it leaves out.
struct KeptNode {
  NodeProto node;
  Names captured;                     // What its bodies call the op's Captured.
  std::optional<Diagnostic> refusal;  // Why it cannot be written at the opset that is asked for.
  // It stands for an input with a default value. The frame has both the input and its initializer.
  bool is_default_input = false;

  // Such a node is written as an initializer. It stands for a tensor of a type that the graph does not have.
  bool is_initializer() const { return node.op_type().empty(); }
};

// The op's index into Source::kept.
inline constexpr AttributeKey<int64_t> kKeptNode{"kept"};

struct Source {
  // The model to write, with its metadata, its inputs and its outputs, but no nodes, and no initializers
  // other than the defaults of inputs.
  ModelProto frame;
  int64_t opset = 0;  // The one to write.
  std::deque<KeptNode> kept;
  // The file itself, if we wrote it and it already has the inputs, the outputs and the opset that are asked for.
  std::optional<Bytes> own_file;
};

inline constexpr const char* kProducer = "paddlejs-opt";
inline constexpr const char* kRecipeEntry = "paddlejs-opt.recipe";        // In the model's metadata.
inline constexpr const char* kPrecisionEntry = "paddlejs-opt.precision";  // In the graph's.
// In the graph's too: how many nodes were left once every pass had run. An edit of the file makes it untrue.
inline constexpr const char* kNodesEntry = "paddlejs-opt.nodes";
// In the graph's too, as "true", if the sizes that the file fixes may be changed.
inline constexpr const char* kResizableEntry = "paddlejs-opt.resizable";

}  // namespace pdopt::onnx
