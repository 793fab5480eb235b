#include "paddlejs/runtime/scheduler.h"

#include <algorithm>

#include "paddlejs/runtime/shaders.h"
#include "paddlejs/runtime/shared_textures.h"

namespace pdopt::paddlejs {
namespace {

// The first tensor of each slot, and every tensor of the lists that the runtime unpacks.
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
  for (const Word slot : {"Output", "Out", "Y"}) {
    if (const std::span<const Name> names = tensors_in(op.outputs, slot); !names.empty()) return names;
  }
  return {};
}

Diagnostic at(const RuntimeOp& op, Diagnostic fault) {
  const std::span<const Name> results = announced_tensors(op);
  return in_op(op.type, results.empty() ? Name() : results.front(), std::move(fault));
}

// The image goes to the first tensor whose name ends in "image", and reaches its texture when that tensor's op runs.
Fault feeding_fault(const std::vector<RuntimeOp>& ops, const std::vector<size_t>& order,
                    const std::vector<bool>& is_live) {
  const auto takes_feed = [](Name name) { return name.str() == kInputName || name.str().ends_with("_image"); };
  const auto fed = std::ranges::find_if(
      ops, [&](const RuntimeOp& op) { return std::ranges::any_of(awaited_tensors(op), takes_feed); });
  if (fed == ops.end())
    return refused("no op reads a tensor named \"image\", which is the only one that the runtime feeds");
  const Names awaited = awaited_tensors(*fed);
  if (const Name name = *std::ranges::find_if(awaited, takes_feed); name != kInputName) {
    return at(*fed, wrong(cat("the runtime feeds the image to ", quoted(name), ", because of its name")));
  }
  for (const size_t index : order) {
    if (&ops[index] == &*fed) break;
    if (is_live[index] && !has_quirk(ops[index], Quirk::kReadsNoValues) &&
        std::ranges::count(awaited_tensors(ops[index]), kInputName) > 0) {
      return at(ops[index], wrong("it reads the input before the runtime has replaced the previous image"));
    }
  }
  return std::nullopt;
}

}  // namespace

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

Diagnostics find_scheduling_faults(const Document& document, const std::vector<bool>& is_live) {
  const std::vector<RuntimeOp>& ops = document.ops;
  const auto fetch = std::ranges::find_if(ops, &RuntimeOp::is_fetch);
  if (ops.empty() || !ops.front().is_feed()) return {refused("the runtime needs the feed to be the first op")};
  if (fetch == ops.end() || tensors_in(fetch->inputs, "X").empty() || ops.size() < 3)
    return {refused("the runtime needs an op and a fetch")};
  for (const RuntimeOp& op : ops) {
    if (announced_tensors(op).empty())
      return {at(op, refused("the runtime needs its results in the slot Out, Output or Y"))};
  }
  Diagnostics faults;
  const std::vector<size_t> order = running_order(ops);
  if (Fault fault = feeding_fault(ops, order, is_live)) faults.push_back(*fault);
  if (Fault fault = shared_texture_fault(document, order)) faults.push_back(*fault);

  std::vector<bool> runs(ops.size());
  for (const size_t index : order) runs[index] = true;
  for (size_t index = 0; index < ops.size(); ++index) {
    if (runs[index] || !is_live[index] || ops[index].is_feed_or_fetch()) continue;
    faults.push_back(
        at(ops[index], wrong("the runtime never runs it: it does not depend on the input, or the run ends first")));
    return faults;
  }
  const Name answer = tensors_in(fetch->inputs, "X").front();
  if (order.size() < 2 || announced_tensors(ops[order.back()]).back() != answer) {
    faults.push_back(about_tensor(
        answer, wrong(cat("the runtime answers with what it computed last, which is not ", quoted(answer)))));
  } else if (std::ranges::count_if(ops, &RuntimeOp::is_fetch) > 1) {
    faults.push_back(wrong("the runtime answers with only one of the model's fetches"));
  }
  return faults;
}

}  // namespace pdopt::paddlejs
