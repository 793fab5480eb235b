#include "paddlejs/runtime/scheduler.h"

#include <algorithm>

#include "paddlejs/runtime/shaders.h"

namespace pdopt::paddlejs {

Names awaited_tensors(const RuntimeOp& op) {
  Names names;
  for (const Slot& slot : op.inputs) {
    if (slot.tensors.empty()) names.emplace_back();
    const bool takes_all = slot.tensors.size() <= 1 || has_quirk(op, Quirk::kAwaitsWholeList);
    for (const Name name : std::span(slot.tensors).first(takes_all ? slot.tensors.size() : 1)) names.push_back(name);
  }
  return names;
}

std::span<const Name> announced_tensors(const RuntimeOp& op) {
  for (const Word slot : Words{"Output", "Out", "Y"}) {
    if (const std::span<const Name> names = tensors_in(op.outputs, slot); !names.empty()) return names;
  }
  return {};
}

// An op waits for its one input or, if it has several, for those that ops listed before it compute. Of the ops that are
// ready, the one that became so last goes first. The run stops at the fetch, and never reaches the final op.
std::vector<size_t> running_order(const std::vector<RuntimeOp>& ops) {
  struct Link {
    bool is_computed = false;
    std::vector<size_t> readers;
  };
  ByName<Link> links;
  Ints waiting;
  for (size_t index = 0; index < ops.size(); ++index) {
    for (const Name name : announced_tensors(ops[index])) links[name].is_computed = true;
    const Names awaited = awaited_tensors(ops[index]);
    for (const Name name : awaited) links[name].readers.push_back(index);
    waiting.push_back(
        awaited.size() == 1 ? 1 : std::ranges::count_if(awaited, [&](Name name) { return links[name].is_computed; }));
  }
  std::vector<size_t> order;
  for (std::vector<size_t> ready{0}; !ready.empty();) {
    const size_t index = order.emplace_back(ready.back());
    ready.pop_back();
    if (ops[index].is_fetch()) break;
    for (const Name name : announced_tensors(ops[index])) {
      for (const size_t reader : links[name].readers) {
        if (reader != 0 && --waiting[reader] == 0) ready.push_back(reader);
      }
    }
  }
  order.pop_back();
  return order;
}

}  // namespace pdopt::paddlejs
