#include "importer/wiring.h"

#include <algorithm>

#include "importer/naming.h"

namespace pdopt {

Wiring::Wiring(Graph& graph, const std::vector<OpDesc>& ops, RecordedType recorded,
               Names (*result_names)(const OpDesc&))
    : recorded_(std::move(recorded)), builder_(graph), ops_(ops) {
  result_names_.reserve(ops.size());
  definitions_.reserve(ops.size());
  for (size_t index = 0; index < ops.size(); ++index) {
    for (const Name name : result_names_.emplace_back(result_names(ops[index]))) {
      if (!name.empty()) definitions_[name.id()].push_back({static_cast<int64_t>(index), nullptr});
    }
  }
}

void Wiring::define(Name name, Value* value) {
  std::vector<Definition>& definitions = definitions_[name.id()];
  definitions.insert(definitions.begin(), {kGiven, value});
}

// The last write before the reader or, in a file whose ops are out of order, the first one after it.
const Wiring::Definition* Wiring::definition_for(Name name, size_t reader) const {
  const auto found = definitions_.find(name.id());
  if (found == definitions_.end() || found->second.empty()) return nullptr;
  const std::vector<Definition>& all = found->second;
  const auto later = std::ranges::lower_bound(all, static_cast<int64_t>(reader), {}, &Definition::writer);
  return later == all.begin() ? &*later : &*(later - 1);
}

Diagnostic Wiring::locate(size_t index, Diagnostic problem) const {
  return in_op(ops_[index].type, result_names_[index].empty() ? Name() : result_names_[index].front(),
               std::move(problem));
}

Result<std::vector<size_t>> Wiring::schedule(const Names& outputs) const {
  enum class State : uint8_t { kUnseen, kOpen, kDone };
  std::vector<State> states(ops_.size());
  std::vector<size_t> stack;
  for (const Name name : outputs) {
    const Definition* definition = definition_for(name, ops_.size());
    if (!definition) {
      return about_tensor(name, error("undefined-tensor", cat("no op computes the output ", quoted(name)),
                                      "The nodes that `inspect` gives as JSON name every tensor."));
    }
    if (definition->writer != kGiven) stack.push_back(definition->writer);
  }
  std::ranges::reverse(stack);
  std::vector<size_t> order;
  while (!stack.empty()) {
    const size_t index = stack.back();
    if (states[index] != State::kUnseen) {
      if (std::exchange(states[index], State::kDone) == State::kOpen) order.push_back(index);
      stack.pop_back();
      continue;
    }
    states[index] = State::kOpen;
    const size_t first_pushed = stack.size();
    for (const Slot& slot : ops_[index].inputs) {
      for (const Name name : slot.tensors) {
        const Definition* definition = definition_for(name, index);
        if (!definition) {
          return locate(index,
                        about_tensor(name, error("undefined-tensor",
                                                 cat("it reads ", quoted(name),
                                                     ", which is not an input, a weight or the result of an op"))));
        }
        if (definition->writer == kGiven) continue;
        if (states[definition->writer] == State::kOpen) {
          return locate(
              index,
              about_tensor(name, error("cycle", cat("it reads ", quoted(name),
                                                    ", which depends on its own result: the graph has a cycle"))));
        }
        stack.push_back(definition->writer);
      }
    }
    std::reverse(stack.begin() + static_cast<ptrdiff_t>(first_pushed), stack.end());
  }
  return order;
}

OpSpec Wiring::spec_of(size_t index) const {
  const OpDesc& desc = ops_[index];
  OpSpec spec{.attrs = desc.attrs, .spelling = desc.type};
  for (const Slot& slot : desc.inputs) {
    for (const Name name : slot.tensors)
      spec.inputs.push_back({SlotName::from_file(slot.name), value_for(name, index)});
  }
  return spec;
}

Status Wiring::bind(size_t index, const Values& results) {
  const Names& names = result_names_[index];
  if (names.size() > results.size()) {
    return locate(index, error("invalid-op", cat("it lists ", names.size(), " results but has ", results.size())));
  }
  for (size_t i = 0; i < names.size(); ++i) {
    hand_on_name(names[i], results[i]);
    const auto own =
        std::ranges::equal_range(definitions_[names[i].id()], static_cast<int64_t>(index), {}, &Definition::writer);
    for (Definition& definition : own) definition.value = results[i];
  }
  return kOk;
}

Value* Wiring::final_value(Name name) const {
  const Definition* definition = definition_for(name, ops_.size());
  return definition ? definition->value : nullptr;
}

Status Wiring::finish(const Names& outputs) {
  if (outputs.empty()) return error("invalid-model", "the model has no outputs");
  for (const Name name : outputs) builder_.graph().add_output(name, final_value(name));
  builder_.graph().erase_unused_ops();
  return kOk;
}

void Wiring::describe_ops(bool list_nodes, Summary& summary) const {
  const auto named_type = [&](Name name) {
    const Value* value = final_value(name);
    return NamedType{name, value ? value->type : recorded_(name).value_or(TensorType{})};
  };
  for (size_t index = 0; index < ops_.size(); ++index) {
    ++summary.op_counts[ops_[index].type.str()];
    if (!list_nodes) continue;
    Node& node = summary.nodes.emplace_back(Node{.type = ops_[index].type});
    for (const Slot& slot : ops_[index].inputs)
      std::ranges::transform(slot.tensors, back_inserter(node.inputs), named_type);
    for (const Name name : result_names_[index]) {
      if (!name.empty()) node.outputs.push_back(named_type(name));
    }
    node.attrs = ops_[index].attrs;
  }
}

}  // namespace pdopt
