#include "ir/graph.h"

#include <algorithm>

namespace pdopt {
namespace {

void link(Op* op, size_t index) {
  Operand& operand = op->inputs[index];
  operand.use = operand.value->uses.size();
  operand.value->uses.push_back({op, static_cast<uint32_t>(index)});
}

void unlink(const Operand& operand) {
  std::vector<Use>& uses = operand.value->uses;
  const Use last = uses.back();
  uses[operand.use] = last;
  last.op->inputs[last.operand].use = operand.use;
  uses.pop_back();
}

bool is_unused(const Op* op) {
  return !op->erased && op->type != ops::fetch &&
         std::ranges::all_of(op->results, [](const Value* result) { return result->uses.empty(); });
}

}  // namespace

Value* OpSpec::input(SlotName slot) const {
  for (const Operand& operand : inputs) {
    if (operand.slot == slot) return operand.value;
  }
  return nullptr;
}

Values OpSpec::input_list(SlotName slot) const {
  Values list;
  for (const Operand& operand : inputs) {
    if (operand.slot == slot) list.push_back(operand.value);
  }
  return list;
}

void OpSpec::set_input(SlotName slot, Value* value) {
  const auto found = std::ranges::find(inputs, slot, &Operand::slot);
  if (!value) {
    std::erase_if(inputs, [&](const Operand& operand) { return operand.slot == slot; });
  } else if (found != inputs.end()) {
    found->value = value;
  } else {
    inputs.push_back({slot, value});
  }
}

Value* Graph::add_value(TensorType type, Name name) {
  for (int64_t& dim : type.shape) {
    if (!is_known(dim) && !is_symbol(dim)) dim = new_symbol();
  }
  Value& value = values_.emplace_back();
  value.id = values_.size() - 1;
  value.name = name;
  value.type = std::move(type);
  return &value;
}

Value* Graph::add_input(Name name, TensorType type) { return inputs_.emplace_back(add_value(std::move(type), name)); }

Value* Graph::add_weight(Tensor data, Name name) {
  Value* value = add_value(data.type(), name);
  value->data = std::move(data);
  return value;
}

Value* Graph::add_unread_weight(size_t index, TensorType type, Name name) {
  Value* value = add_value(std::move(type), name);
  value->unread_weight = index;
  return value;
}

Op* Graph::add_op(OpSpec spec, const OpDef* def, std::vector<TensorType> result_types) {
  Op* op = &ops_.emplace_back();
  static_cast<OpSpec&>(*op) = std::move(spec);
  op->id = ops_.size() - 1;
  op->def = def;
  if (op->origin == kNoOrigin) op->origin = origin_;
  for (size_t i = 0; i < op->inputs.size(); ++i) link(op, i);
  for (TensorType& type : result_types) op->results.emplace_back(add_value(std::move(type), {}))->producer = op;
  return op;
}

void Graph::add_output(Name name, Value* value) {
  outputs_.push_back(add_op({ops::fetch, {{"X", value}}, {{kOutputName, name.str()}}}, nullptr, {}));
}

std::shared_ptr<Graph> Graph::new_block() const {
  auto block = std::make_shared<Graph>();
  block->next_symbol_ = next_symbol_;
  return block;
}

void Graph::clear_outputs() {
  for (Op* fetch : outputs_) {
    unlink(fetch->inputs.front());
    fetch->erased = true;
  }
  outputs_.clear();
}

std::vector<Op*> Graph::sorted_ops() const {
  std::vector<Op*> sorted;
  std::vector<bool> seen(ops_.size());
  std::vector<std::pair<Op*, size_t>> stack;  // An op, and how many of its inputs have been looked at.
  for (Op* fetch : outputs_) {
    stack.emplace_back(fetch, 0);
    while (!stack.empty()) {
      auto& [op, next] = stack.back();
      if (next == op->inputs.size()) {
        if (op != fetch) sorted.push_back(op);
        stack.pop_back();
      } else if (Op* producer = op->inputs[next++].value->producer; producer && !seen[producer->id]) {
        seen[producer->id] = true;
        stack.emplace_back(producer, 0);
      }
    }
  }
  return sorted;
}

void Graph::set_operand(Op* op, size_t operand, Value* value) {
  unlink(op->inputs[operand]);
  op->inputs[operand].value = value;
  link(op, operand);
}

void Graph::replace_uses(Value* old_value, Value* new_value) {
  if (old_value == new_value) return;
  while (!old_value->uses.empty()) {
    const Use use = old_value->uses.back();
    set_operand(use.op, use.operand, new_value);
  }
}

void Graph::erase_if_unused(Op* op, std::vector<const Op*>* erased) {
  std::vector<Op*> candidates{op};
  while (!candidates.empty()) {
    Op* candidate = candidates.back();
    candidates.pop_back();
    if (!candidate || !is_unused(candidate)) continue;
    candidate->erased = true;
    if (erased) erased->push_back(candidate);
    for (const Operand& operand : candidate->inputs) {
      unlink(operand);
      if (!operand.value->uses.empty()) continue;
      operand.value->data.reset();  // Frees a weight that a rewrite has replaced.
      candidates.push_back(operand.value->producer);
    }
    static_cast<OpSpec&>(*candidate) = {.origin = candidate->origin};
  }
}

void Graph::erase_unused_ops(size_t first_id) {
  for (size_t id = first_id; id < ops_.size(); ++id) erase_if_unused(&ops_[id]);
}

}  // namespace pdopt
