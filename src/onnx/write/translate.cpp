#include "onnx/write/translate.h"

#include <algorithm>
#include <map>

#include "onnx/format/source.h"
#include "onnx/write/mappers/mappers.h"

namespace pdopt::onnx {
namespace {

class Translator {
 public:
  Translator(const Graph& graph, const Source* source, Network& network)
      : graph_(graph), source_(source), network_(network), wires_(graph.value_id_limit()) {}

  void run(const Refusals& refusals, Diagnostics& diagnostics) {
    for (const auto& [op, reason] : refusals) refused_[op] = &reason;
    // The reader of Paddle's own formats has said so already.
    warns_of_attributes_ = std::ranges::count(diagnostics, DiagnosticId("unknown-attribute"), &Diagnostic::id) == 0;
    for (const Value* input : graph_.inputs()) {
      bind(input, network_.add_signal(input->dtype()));
      network_.inputs.push_back({input->name.str(), input->shape(), wires_[input->id]});
    }
    const Wires outputs = add_ops(graph_);
    for (size_t i = 0; i < outputs.size(); ++i) {
      const Op* fetch = graph_.outputs()[i];
      network_.outputs.push_back({output_name(fetch).str(), fetch->input()->shape(), outputs[i]});
    }
    for (auto& [diagnostic, others] : findings_) {
      if (others > 0) diagnostic.message += cat(" (and ", others, " more like it)");
      diagnostics.push_back(std::move(diagnostic));
    }
  }

 private:
  struct Finding {
    Diagnostic first;
    int64_t others;
  };

  void bind(const Value* value, Wire wire) {
    wires_[value->id] = wire;
    if (!wire->data) wire->shape = value->shape();
    if (wire->name.empty()) wire->name = value->name;
  }

  // A weight that was not read has no values, but the ops after it can still be asked.
  void bind_weights(const Op& op) {
    for (const auto& [slot, value, use] : op.inputs) {
      if (wires_[value->id]) continue;
      bind(value, value->data ? network_.constant(*value->data) : network_.add_signal(value->dtype()));
    }
  }

  // Gives the graph's outputs. Its inputs are bound already.
  Wires add_ops(const Graph& graph) {
    for (const Op* op : graph.sorted_ops()) add_op(*op);
    Wires outputs;
    for (const Op* fetch : graph.outputs()) {
      bind_weights(*fetch);
      outputs.push_back(cast(wires_[fetch->input()->id], fetch->input()->dtype()));
    }
    return outputs;
  }

  // A block numbers its values anew, so it gets wires of its own.
  Wires add_block(const Graph& block, const Wires& inputs) {
    Wires outer = std::exchange(wires_, Wires(block.value_id_limit()));
    for (size_t i = 0; i < inputs.size(); ++i) wires_[block.inputs()[i]->id] = inputs[i];
    Wires outputs = add_ops(block);
    wires_ = std::move(outer);
    return outputs;
  }

  void add_op(const Op& op) {
    bind_weights(op);
    const size_t first_node = network_.nodes.size();
    const Wires results = mapped(op);
    for (size_t i = first_node; i < network_.nodes.size(); ++i) network_.nodes[i].origin = op.origin;
    for (size_t i = 0; i < op.results.size(); ++i) {
      bind(op.results[i], results.empty() ? network_.add_signal(op.results[i]->dtype()) : results[i]);
    }
  }

  // Empty if the op is refused.
  Wires mapped(const Op& op) {
    if (const auto refusal = refused_.find(&op); refusal != refused_.end()) {
      report(op, *refusal->second);
      return {};
    }
    if (!op.def) return kept_whole(op);
    if (warns_of_attributes_) warn_of_unknown_attributes(op);
    Mapping mapping(op, network_, wires_);
    mapping.add_block = std::bind_front(&Translator::add_block, this);
    const Wire first = find_mapper(op.type)(mapping);
    for (Diagnostic& diagnostic : mapping.diagnostics) report(op, std::move(diagnostic));
    if (!first) return {};
    Wires results = mapping.results.empty() ? Wires{first} : mapping.results;
    for (size_t i = 0; i < results.size(); ++i) results[i] = cast(results[i], mapping.kept_type(op.results[i]));
    return results;
  }

  Wires kept_whole(const Op& op) {
    Wires inputs;
    for (const Operand& operand : op.inputs) inputs.push_back(cast(wires_[operand.value->id], operand.value->dtype()));
    std::vector<DType> types;
    for (const Value* result : op.results) types.push_back(result->dtype());
    Wires results = network_.add_node_with({}, op.name(), std::move(inputs), types);
    network_.nodes.back().kept = &source_->kept[op.attrs[kKeptNode]];
    return results;
  }

  void warn_of_unknown_attributes(const Op& op) {
    for (const auto& [name, value] : op.unknown_attrs) {
      report(op,
             warning("unknown-attribute", cat("its attribute ", quoted(name), " is not known, and is left out of ONNX"),
                     "If it changes what the op computes, the answers will differ."));
    }
  }

  void report(const Op& op, Diagnostic diagnostic) {
    const auto [found, is_new] = finding_indices_.emplace(cat(op.name(), " ", diagnostic.message), findings_.size());
    if (is_new) {
      findings_.push_back({in_op(op.name(), op.results.empty() ? "" : op.result()->name, std::move(diagnostic)), 0});
    } else {
      ++findings_[found->second].others;
    }
  }

  const Graph& graph_;
  const Source* source_;
  Network& network_;
  Wires wires_;  // By the id of a value.
  std::map<const Op*, const Diagnostic*> refused_;
  bool warns_of_attributes_ = true;
  std::vector<Finding> findings_;
  std::map<std::string, size_t> finding_indices_;
};

}  // namespace

void translate(const Graph& graph, const Refusals& refusals, const Source* source, Network& network,
               Diagnostics& diagnostics) {
  Translator(graph, source, network).run(refusals, diagnostics);
}

bool takes_one_node(const Graph& graph, const Op& op, int64_t opset) {
  const std::shared_ptr<Graph> alone = graph.new_block();
  OpSpec spec = op;
  for (Operand& operand : spec.inputs) {
    const Value& given = *operand.value;
    operand.value = given.data ? alone->add_weight(*given.data) : alone->add_input({}, given.type);
    operand.value->inferred_values = given.inferred_values;
  }
  std::vector<TensorType> types;
  for (const Value* result : op.results) types.push_back(result->type);
  for (Value* result : alone->add_op(std::move(spec), op.def, std::move(types))->results) alone->add_output({}, result);
  Network network(opset);
  Diagnostics remarks;
  translate(*alone, {}, nullptr, network, remarks);
  return remarks.empty() && network.nodes.size() <= 1;
}

}  // namespace pdopt::onnx
