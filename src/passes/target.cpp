#include "passes/target.h"

#include <algorithm>

namespace pdopt {
namespace {

// A longer list of outputs would be of no use as advice.
constexpr size_t kLongestCut = 64;

// The last named tensors that can be computed before the blocked ops.
Names workable_cut(const Graph& graph, const std::vector<Op*>& ops, std::vector<bool> blocked) {
  for (const Op* op : ops) {
    const auto is_blocked = [&](const Operand& operand) {
      return operand.value->producer && blocked[operand.value->producer->id];
    };
    if (std::ranges::any_of(op->inputs, is_blocked)) blocked[op->id] = true;
  }
  Names names;
  std::vector<bool> seen(graph.value_id_limit());
  std::vector<const Op*> pending(graph.outputs().rbegin(), graph.outputs().rend());
  while (!pending.empty()) {
    const Op* op = pending.back();
    pending.pop_back();
    for (const Operand& operand : op->inputs) {
      const Value* value = operand.value;
      if (!value->producer || value->producer->inputs.empty() || seen[value->id]) continue;
      seen[value->id] = true;
      if (blocked[value->producer->id] || value->name.empty()) {
        pending.push_back(value->producer);
      } else if (names.size() <= kLongestCut && std::ranges::count(names, value->name) == 0) {
        names.push_back(value->name);
      }
    }
  }
  return names;
}

void add_refusals(const Target& target, const Op& op, Refusals& refusals) {
  if (std::optional<Diagnostic> reason = target.why_illegal(op)) {
    refusals.push_back({&op, std::move(*reason)});
    return;
  }
  for (const std::shared_ptr<Graph>& block : op.blocks) {
    for (const Op* inner : block->sorted_ops()) add_refusals(target, *inner, refusals);
  }
}

}  // namespace

Refusals find_refusals(const Target& target, const Graph& graph) {
  const std::vector<Op*> ops = graph.sorted_ops();
  std::vector<bool> blocked(graph.op_id_limit());
  Refusals refusals;
  for (const Op* op : ops) {
    const size_t earlier = refusals.size();
    add_refusals(target, *op, refusals);
    blocked[op->id] = refusals.size() > earlier;
  }
  const Names cut = refusals.empty() ? Names() : workable_cut(graph, ops, std::move(blocked));
  if (cut.empty() || cut.size() > kLongestCut) return refusals;
  const Remedy cutting = remedy::cut_before(cut);
  for (Refusal& refusal : refusals) refusal.reason.remedies.push_back(cutting);
  return refusals;
}

}  // namespace pdopt
