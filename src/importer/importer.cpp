#include "importer/importer.h"

#include <algorithm>

#include "importer/known_op.h"
#include "importer/naming.h"
#include "importer/spelling.h"

namespace pdopt {

Importer::Importer(Graph& graph, const std::vector<OpDesc>& ops, RecordedType recorded, int64_t paddle_version)
    : builder_(graph), ops_(ops), recorded_(std::move(recorded)), paddle_version_(paddle_version) {
  result_names_.reserve(ops.size());
  definitions_.reserve(ops.size());
  for (size_t index = 0; index < ops.size(); ++index) {
    for (const Name name : result_names_.emplace_back(result_names(ops[index]))) {
      if (!name.empty()) definitions_[name.id()].push_back({static_cast<int64_t>(index), nullptr});
    }
  }
}

void Importer::define(Name name, Value* value) {
  std::vector<Definition>& definitions = definitions_[name.id()];
  definitions.insert(definitions.begin(), {kGiven, value});
}

// The last write before the reader or, in a file whose ops are out of order, the first one after it.
const Importer::Definition* Importer::definition_for(Name name, size_t reader) const {
  const auto found = definitions_.find(name.id());
  if (found == definitions_.end() || found->second.empty()) return nullptr;
  const std::vector<Definition>& all = found->second;
  const auto later = std::ranges::lower_bound(all, static_cast<int64_t>(reader), {}, &Definition::writer);
  return later == all.begin() ? &*later : &*(later - 1);
}

Diagnostic Importer::locate(size_t index, Diagnostic problem) const {
  return in_op(ops_[index].type, result_names_[index].empty() ? Name() : result_names_[index].front(),
               std::move(problem));
}

Result<std::vector<size_t>> Importer::schedule(const Names& outputs) const {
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

Status Importer::add(size_t index) { return bind(index, TRY(build(index, TRY(resolve(index))))); }

Result<OpSpec> Importer::resolve(size_t index) const {
  const OpDesc& desc = ops_[index];
  OpSpec spec{.attrs = desc.attrs, .spelling = desc.type};
  for (const Slot& slot : desc.inputs) {
    for (const Name name : slot.tensors)
      spec.inputs.push_back({SlotName::from_file(slot.name), value_for(name, index)});
  }
  if (!is_known_type(desc.type)) return spec;
  if (const Status respelled = respell(spec, paddle_version_); !respelled) return locate(index, respelled.problem());
  // Some files say only by their results how many parts there are.
  const bool has_parts = spec.type == ops::split || spec.spelling == "unbind";
  if (has_parts && spec.attrs.get_or<int64_t>("num", 0) == 0) spec.attrs.set("num", result_names_[index].size());
  return spec;
}

Result<Values> Importer::build(size_t index, OpSpec spec) {
  Result<Values> results = spec.type != ops::unknown || is_known_type(spec.spelling)
                               ? add_known_op(builder_, std::move(spec))
                               : build_unknown(index, std::move(spec));
  if (!results) return locate(index, results.problem());
  for (const Value* result : *results) {
    if (const Status fits = check_shape_limits(result->shape()); !fits) return locate(index, fits.problem());
  }
  return results;
}

Result<Values> Importer::build_unknown(size_t index, OpSpec spec) {
  Types types;
  std::vector<Word> slots;
  for (const Slot& slot : ops_[index].outputs) {
    for (const Name name : slot.tensors) {
      const std::optional<TensorType> type = recorded_(name);
      if (!type && types.empty() && !is_control_flow(spec.spelling)) {
        return error("undefined-tensor", cat("this op is not known, and no shape is recorded for ", quoted(name)));
      }
      types.push_back(type.value_or(TensorType{DType::kFloat32, {0}}));
      slots.push_back(slot.name);
    }
  }
  Op* op = builder_.graph().add_op(std::move(spec), nullptr, std::move(types));
  op->result_slots = std::move(slots);
  return op->results;
}

Status Importer::bind(size_t index, const Values& results) {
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

Value* Importer::final_value(Name name) const {
  const Definition* definition = definition_for(name, ops_.size());
  return definition ? definition->value : nullptr;
}

Status Importer::finish(const Names& outputs) {
  if (outputs.empty()) return error("invalid-model", "the model has no outputs");
  for (const Name name : outputs) builder_.graph().add_output(name, final_value(name));
  builder_.graph().erase_unused_ops();
  return kOk;
}

void Importer::describe_ops(bool list_nodes, Summary& summary) const {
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
    for (const auto& [name, value] : ops_[index].attrs) {
      if (!Harmless::of(ops_[index].type).has(name)) node.attrs.add(name, value);
    }
  }
}

}  // namespace pdopt
