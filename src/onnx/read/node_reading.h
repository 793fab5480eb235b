// One ONNX node, while a rule turns it into a formula over the graph's own ops. An input that the rule does not ask
// for, an attribute that it does not take and a result that it does not give are refused: nothing is ignored by
// oversight.
#pragma once

#include "importer/expansion.h"
#include "onnx/format/schema.h"
#include "ops/attribute_keys.h"
#include "ops/geometry.h"
#include "ops/inference.h"

namespace pdopt::from_onnx {

class GraphReading;

// A valid node that the graph's ops cannot express. Any other problem means that the node is broken.
inline constexpr DiagnosticId kUnsupported = "unsupported-op";

class NodeReading : public Expansion {
 public:
  // `inputs` has null for those that are left out, and `wanted` says which outputs are read.
  NodeReading(GraphReading& graph, const NodeProto& node, Values inputs, std::vector<bool> wanted);

  int64_t opset() const;
  const NodeProto& node() const { return node_; }
  GraphReading& graph() const { return graph_; }

  bool has(size_t input) const { return input < inputs_.size() && inputs_[input]; }
  Expr in(size_t input = 0);
  Exprs inputs_from(size_t first);
  // For an input or attributes that have no effect, as the rule has found.
  void skip(size_t input);
  void ignore(Word attributes);
  bool has_attribute(Word name) const { return attributes_left().find(name) != nullptr; }
  bool wants(size_t output) const { return output < wanted_.size() && wanted_[output]; }

  // Has the rule of a standard op read the node's attributes, with these in place of its inputs. All the node's own
  // inputs must have been asked for by then, and cannot be afterwards.
  Expr as_op(std::string_view op_type, const Exprs& inputs);

  // Null if the node has no such attribute.
  const AttributeProto* take_message(Word name);
  // An input that is a short list of whole numbers, of a fixed length.
  Expr list_at(size_t input);
  // An input that has to be known before the model runs.
  Tensor fixed(size_t input, std::string_view what);
  // A list that older opsets have as an attribute, and those from `since` on as an input. Empty if there is none.
  Ints fixed_list(Word name, size_t input, int64_t since);

  // Refuses the node as unsupported unless `holds`, and says whether all has gone well so far.
  bool supports(bool holds, std::string_view why_not);
  // Gives no results, so that a rule can end with `return n.refuse(...)`.
  Exprs refuse(std::string_view why);

  // What becomes of the node in ONNX output. By default it is rewritten only if that takes a single node.
  enum class Fate : uint8_t { kByNodeCount, kKept, kRewritten };
  Fate fate = Fate::kByNodeCount;

  // For a node that names the element type of its result. Gives the graph's type for it, or refuses.
  std::optional<DType> gives(int64_t element_type);
  bool gives_halves() const { return gives_halves_; }

  Result<Values> finish(const Exprs& results);

 private:
  void refuse_unread_inputs();

  GraphReading& graph_;
  const NodeProto& node_;
  Values inputs_;
  std::vector<bool> is_read_;
  std::vector<bool> wanted_;
  bool gives_halves_ = false;
};

}  // namespace pdopt::from_onnx
