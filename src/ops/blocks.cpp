#include "ops/blocks.h"

#include "ops/inference.h"

namespace pdopt {

std::vector<const Op*> nested_ops(const Graph& graph) {
  std::vector<const Op*> all;
  for (const Op* op : graph.sorted_ops()) {
    all.push_back(op);
    for (const std::shared_ptr<Graph>& block : op->blocks) {
      for (const Op* inner : nested_ops(*block)) all.push_back(inner);
    }
  }
  return all;
}

Values block_arguments(const Op& op) {
  Values arguments = op.input_list();
  for (Value* captured : op.input_list("Captured")) arguments.push_back(captured);
  return arguments;
}

Values block_results(const Graph& block) {
  Values results;
  for (const Op* fetch : block.outputs()) results.push_back(fetch->input());
  return results;
}

std::vector<bool> values_behind(const Graph& block, const Values& wanted) {
  std::vector<bool> is_behind(block.value_id_limit());
  for (Values pending = wanted; !pending.empty();) {
    const Value* value = pending.back();
    pending.pop_back();
    if (is_behind[value->id]) continue;
    is_behind[value->id] = true;
    if (!value->producer) continue;
    for (Value* sibling : value->producer->results) is_behind[sibling->id] = true;
    for (const Operand& operand : value->producer->inputs) pending.push_back(operand.value);
  }
  return is_behind;
}

Value* OpCopier::copy_of(const Value* original) {
  Value*& copy = copies_[original->id];
  return copy ? copy : copy = builder_.weight(*original->data, original->name);
}

Result<Op*> OpCopier::copy(const Op& op) {
  OpSpec spec = op;
  for (Operand& operand : spec.inputs) operand.value = copy_of(operand.value);
  Types types;
  for (const Value* result : op.results) types.push_back(result->type);
  Op* copy = op.def ? TRY(builder_.try_add(std::move(spec))) : builder_.graph().add_op(std::move(spec), nullptr, types);
  if (copy->results.size() != types.size())
    return error("invalid-op", "the number of its results changes with its input");
  copy->result_slots = op.result_slots;
  for (size_t i = 0; i < types.size(); ++i) stand_in(op.results[i], copy->results[i]);
  return copy;
}

Result<Op*> OpCopier::copy_with_names(const Op& op) {
  Op* named = TRY(copy(op));
  for (size_t i = 0; i < op.results.size(); ++i) named->results[i]->name = op.results[i]->name;
  return named;
}

Result<Values> copy_block(Builder& builder, const Graph& block, const Values& arguments, const Values& wanted) {
  OpCopier copier(builder, block);
  for (size_t i = 0; i < arguments.size(); ++i) copier.stand_in(block.inputs()[i], arguments[i]);
  const std::vector<bool> is_needed = values_behind(block, wanted);
  const size_t first_new = builder.graph().op_id_limit();
  for (const Op* op : block.sorted_ops()) {
    if (!is_needed[op->result()->id]) continue;
    if (const Result<Op*> copy = copier.copy(*op); !copy) {
      builder.graph().erase_unused_ops(first_new);
      return copy.problem();
    }
  }
  Values results;
  for (const Value* value : wanted) results.push_back(copier.copy_of(value));
  return results;
}

Value* capture(Graph& block, Value* outer, Values& captured) {
  if (const std::optional<Tensor> known = known_values(outer)) return block.add_weight(*known, outer->name);
  captured.push_back(outer);
  Value* inner = block.add_input(outer->name, outer->type);
  inner->inferred_values = outer->inferred_values;
  return inner;
}

}  // namespace pdopt
