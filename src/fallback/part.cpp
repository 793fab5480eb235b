#include "fallback/part.h"

#include <algorithm>

#include "fallback/joined_input.h"
#include "ops/blocks.h"

namespace pdopt::fallback {
namespace {

struct Contents {
  std::vector<const Op*> ops;  // With the constant ones that the stage needs.
  Values inputs;
};

Contents contents_of(const Graph& whole, const Placement& placement, Stage stage, const Values& outputs) {
  Contents contents;
  std::vector<bool> is_seen(whole.value_id_limit());
  std::vector<bool> is_needed(whole.op_id_limit());
  for (Values pending = outputs; !pending.empty();) {
    Value* value = pending.back();
    pending.pop_back();
    if (is_seen[value->id] || value->is_weight()) continue;
    is_seen[value->id] = true;
    if (!placement.is_constant(value) && placement.stage_of(value) != stage) {
      contents.inputs.push_back(value);
      continue;
    }
    is_needed[value->producer->id] = true;
    for (const Operand& operand : value->producer->inputs) pending.push_back(operand.value);
  }
  for (const Op* op : whole.sorted_ops()) {
    if (is_needed[op->id]) contents.ops.push_back(op);
  }
  return contents;
}

// The last stage also gives those of the model's outputs that depend on no input.
Values outputs_of(const Graph& whole, const Placement& placement, Stage stage) {
  Values outputs = placement.results_of(stage);
  if (stage + 1 < placement.stages().size()) return outputs;
  for (Value* output : block_results(whole)) {
    if (placement.is_constant(output) && std::ranges::count(outputs, output) == 0) outputs.push_back(output);
  }
  return outputs;
}

}  // namespace

Name handover_name(const Value* value) {
  return value->producer || value->is_weight() ? Name(cat("handover_", value->id)) : value->name;
}

Result<Part> extract_part(const Graph& whole, const Placement& placement, Stage stage) {
  Part part{is_on_gpu(stage), std::move(*whole.new_block())};
  const Values outputs = outputs_of(whole, placement, stage);
  if (outputs.empty()) return part;
  const auto [ops, inputs] = contents_of(whole, placement, stage, outputs);
  Builder builder(part.graph);
  Types types;
  for (const Value* input : inputs) {
    part.inputs.push_back({handover_name(input), input->type});
    types.push_back(input->type);
    if (!part.is_on_gpu) part.graph.add_input(part.inputs.back().name, input->type);
  }
  const Values arguments = part.is_on_gpu ? add_joined_input(builder, types) : part.graph.inputs();
  OpCopier copier(builder, whole);
  for (size_t i = 0; i < inputs.size(); ++i) copier.stand_in(inputs[i], arguments[i]);
  for (const Op* op : ops) TRY(copier.copy_with_names(*op))->origin = op->id;
  for (const Value* output : outputs) {
    part.outputs.push_back({handover_name(output), output->type});
    part.graph.add_output(part.outputs.back().name, copier.copy_of(output));
  }
  return part;
}

}  // namespace pdopt::fallback
