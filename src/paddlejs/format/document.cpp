#include "paddlejs/format/document.h"

#include <algorithm>
#include <utility>

#include "importer/spelling.h"

namespace pdopt::paddlejs {

void Document::add_var(Var var) {
  if (size_t& place = var_places_[var.name]; place == 0) place = vars_.size() + 1;
  vars_.push_back(std::move(var));
}

std::vector<Var> Document::take_vars() {
  var_places_ = {};
  return std::exchange(vars_, {});
}

const Var* Document::find_var(Name name) const {
  const size_t place = var_places_.get(name);
  return place == 0 ? nullptr : &vars_[place - 1];
}

Names rendered_results(const RuntimeOp& op) {
  Names names;
  if (op.is_feed_or_fetch()) return names;
  for (const Slot& slot : op.outputs) {
    if (is_one_of(slot.name, "Out Output Y Boxes Variances"))
      names.insert(names.end(), slot.tensors.begin(), slot.tensors.end());
  }
  return names;
}

std::map<std::string, int64_t> count_ops(const Document& document) {
  std::map<std::string, int64_t> counts;
  for (const RuntimeOp& op : document.ops) {
    if (!op.is_feed_or_fetch()) ++counts[op.type.str()];
  }
  return counts;
}

std::vector<Node> list_nodes(const Document& document) {
  const auto named_type = [&](Name name) {
    const Var* var = document.find_var(name);
    return NamedType{name, {DType::kFloat32, var ? var->shape : document.feed_shape.value_or(Shape{})}};
  };
  std::vector<Node> nodes;
  for (const RuntimeOp& op : document.ops) {
    if (op.is_feed_or_fetch()) continue;
    Node& node = nodes.emplace_back(Node{.type = op.type, .origin = op.origin});
    for (const Slot& slot : op.inputs) std::ranges::transform(slot.tensors, back_inserter(node.inputs), named_type);
    std::ranges::transform(rendered_results(op), back_inserter(node.outputs), named_type);
    for (const auto& [name, value] : op.attrs) {
      if (!Harmless::of(op.type).has(name)) node.attrs.add(name, value);
    }
    if (!op.fused.empty()) node.attrs.add("fuse_opt", fuse_opt_json(op));
  }
  for (const PostOp& op : document.post_ops) {
    Node& node = nodes.emplace_back(Node{op.type, {}, {op.named_result()}, op.attrs, op.origin});
    for (const auto& [slot, tensor] : op.inputs) node.inputs.push_back({tensor.name, {DType::kFloat32, tensor.shape}});
  }
  return nodes;
}

}  // namespace pdopt::paddlejs
