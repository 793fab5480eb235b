#include "fallback/summary.h"

#include <algorithm>

namespace pdopt::fallback {

Summary summary_of(const Graph& graph, bool list_nodes) {
  // Nodes are linked by the names of their tensors, so each needs one.
  const auto named = [](const Value* value) -> NamedType {
    const auto is_output = [](const Use& use) { return use.op->type == ops::fetch; };
    const auto output = std::ranges::find_if(value->uses, is_output);
    if (output != value->uses.end()) return {output_name(output->op), value->type};
    return {value->name.empty() ? Name(cat("#", value->id)) : value->name, value->type};
  };
  Summary summary;
  for (const Op* op : graph.sorted_ops()) {
    ++summary.op_counts[op->name().str()];
    if (!list_nodes) continue;
    Node& node = summary.nodes.emplace_back(Node{.type = op->name(), .attrs = op->attrs, .origin = op->origin});
    for (const Operand& operand : op->inputs) node.inputs.push_back(named(operand.value));
    for (const Value* result : op->results) node.outputs.push_back(named(result));
  }
  return summary;
}

void add_to_summary(Summary& whole, const Summary& part) {
  for (const auto& [type, count] : part.op_counts) whole.op_counts[type] += count;
  whole.gpu_bytes = whole.gpu_bytes.value_or(0) + part.gpu_bytes.value_or(0);
  std::ranges::copy(part.nodes, std::back_inserter(whole.nodes));
}

}  // namespace pdopt::fallback
