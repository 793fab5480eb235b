#include "ir/graph_text.h"

#include <unordered_map>

namespace pdopt {

std::string graph_text(const Graph& graph) {
  std::unordered_map<const Value*, size_t> numbers;
  const auto reference = [&](const Value* value) {
    if (value->is_weight()) return cat("weight", shape_text(value->shape()));
    return cat("%", numbers.try_emplace(value, numbers.size()).first->second);
  };
  const auto type_text = [](const Value* value) { return cat(dtype_name(value->dtype()), shape_text(value->shape())); };

  std::string text;
  for (const Value* input : graph.inputs()) text += cat(reference(input), " = input : ", type_text(input), "\n");
  for (const Op* op : graph.sorted_ops()) {
    Names arguments;
    Names results;
    Names types;
    for (const Operand& operand : op->inputs) arguments.push_back(cat(operand.slot, "=", reference(operand.value)));
    for (const auto& [name, value] : op->attrs) arguments.push_back(cat(name, "=", value.text()));
    for (const Value* result : op->results) {
      results.push_back(reference(result));
      types.push_back(type_text(result));
    }
    text += cat(results, " = ", op->name(), "(", arguments, ") : ", types, "\n");
  }
  for (const Op* fetch : graph.outputs()) {
    text += cat("output ", quoted(output_name(fetch)), " = ", reference(fetch->input()), "\n");
  }
  return text;
}

}  // namespace pdopt
