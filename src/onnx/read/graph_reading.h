// Reads the nodes of one ONNX graph, which is the model's own or a body. Each node becomes the formula of its rule, or
// else stays whole, as an op that we do not know.
#pragma once

#include <map>

#include "importer/wiring.h"
#include "ir/model.h"
#include "onnx/format/source.h"
#include "onnx/read/node_reading.h"
#include "onnx/read/split_file.h"

namespace pdopt::from_onnx {

// How far a value's type in the graph is its type in the file. Only nodes that stay whole read one that is not exact.
enum class Typing : uint8_t {
  kExact,
  kHalves,   // The graph says float32. Only for ONNX output: otherwise half floats are widened for good.
  kUntyped,  // The graph's type means nothing.
};

// What the model's graph and its bodies share.
struct FileReading {
  int64_t opset;
  const ReadOptions& options;
  onnx::Source& source;
  Model& model;
  const SplitValues& split_values;
  // Recorded sizes are often left over from another input shape, so they count only where the inputs' are all fixed.
  bool trusts_recorded_sizes = false;
  bool has_widened = false;  // Arithmetic in half floats has become float32.
  NameSet settled_inputs;    // Those with a default value that are defined as something other than that value.
  int64_t nodes_read = 0;
  int64_t depth = 0;  // Of the body that is being read.
  std::map<const Value*, Typing> typings;
  std::vector<std::shared_ptr<Graph>>
      blocks;  // Those that were given up too, so that no value's address is used twice.

  bool writes_onnx() const { return options.whole_ops.has_value(); }
  Result<Tensor> values_of(const TensorProto& tensor) const;
  Typing typing_of(const Value* value) const;
  Value* typed(Value* value, Typing typing);
  // The typing of a tensor of this element type that the model takes or computes.
  Typing typing_for(int64_t element_type);
  void add_obstacle(const Diagnostic& obstacle);
};

// What stands in the graph for the type of an untyped value.
inline TensorType no_type() { return {DType::kFloat32, {kUnknown}}; }

class GraphReading {
 public:
  GraphReading(FileReading& file, Graph& graph, const GraphProto& proto);

  // Finds the nodes that `outputs` need. `given` names the inputs and whatever else will be defined.
  Status plan(const Names& given, const Names& outputs);
  bool needs(Name tensor) const { return needed_.contains(tensor); }
  void define(Name name, Value* value) { wiring_.define(name, value); }
  // Gives the outputs.
  Result<Values> read_nodes();
  void describe_nodes(Model& model) const;

  // Null if the file says nothing of the tensor's type.
  const ValueInfoProto* record_of(Name tensor) const;

  // For the rules of nodes with bodies.

  // What the bodies of the node that is being read take from this graph.
  Values captured() const;
  // Adds a body's nodes to `into`, and gives its outputs. `captures` stand for captured() in there.
  Result<Values> read_body(const GraphProto& body, Graph& into, const Values& arguments, const Values& captures);
  // A tensor of the file as a weight or, if the graph lacks its element type, as the result of a node that stays whole.
  Result<Value*> stored(const TensorProto& tensor, Name name);

  // For an input with a default value, which no pass may take for a constant.
  Value* optional_input(const TensorProto& tensor, const std::optional<Shape>& shape);

  FileReading& file() const { return file_; }
  Builder& builder() { return wiring_.builder(); }

 private:
  struct Translation {
    Values results;
    Typing of_reals = Typing::kExact;  // What the results that are float32 in the graph are in the file.
    bool is_better_whole = false;
    bool is_free_of_sizes = true;
  };

  Value* kept_tensor(const TensorProto& tensor, Name name, const TensorType& type);
  const NodeProto& node() const { return proto_.node(static_cast<int>(current_)); }
  Values values_in(SlotName slot) const;
  bool reads(Typing typing) const;
  Status read_node();
  Result<Translation> translate();
  Status keep(const Result<Translation>& translation);
  std::pair<TensorType, Typing> presumed_type(int output) const;
  bool can_be_written_whole() const;
  Diagnostic as_obstacle(const Diagnostic& problem) const;

  FileReading& file_;
  const GraphProto& proto_;
  std::vector<OpDesc> descs_;
  Wiring wiring_;
  NameMap<const ValueInfoProto*> records_;
  Names outputs_;
  std::vector<size_t> order_;
  NameSet needed_;
  size_t current_ = 0;
};

template <typename Infos>
Names names_of(const Infos& infos) {
  Names names;
  for (const auto& info : infos) names.emplace_back(info.name());
  return names;
}

}  // namespace pdopt::from_onnx
