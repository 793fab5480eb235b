#include "paddlejs/faults/scheduling_faults.h"

#include <algorithm>
#include <utility>

#include "paddlejs/faults/site.h"
#include "paddlejs/runtime/scheduler.h"
#include "paddlejs/runtime/shared_textures.h"

namespace pdopt::paddlejs {
namespace {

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

// Finds a tensor that is overwritten while it is still needed. `order` is that in which the runtime runs the ops.
Fault shared_texture_fault(const Document& document, const std::vector<size_t>& order) {
  if (std::ranges::all_of(document.vars(), &Name::empty, &Var::borrowed_texture)) return std::nullopt;
  ByName<const Var*> holders;  // By texture.
  const auto clash = [](const Var& lost, const Var& other, std::string_view why) {
    return about_tensor(lost.name, wrong(cat(quoted(lost.name), " and ", quoted(other.name),
                                             " have one `name`, and so one texture, ", why)));
  };
  for (const size_t index : order) {
    const RuntimeOp& op = document.ops[index];
    // Results come first, as a shader cannot read the texture that it draws into either.
    for (const Name name : rendered_results(op)) {
      const Var* var = document.find_var(name);
      const Var* earlier = var ? std::exchange(holders[var->texture()], var) : nullptr;
      if (earlier && layout_of(*earlier) != layout_of(*var)) return clash(*earlier, *var, "though their shapes differ");
    }
    for (const Name name : tensors_read_by(op)) {
      const Var* var = document.find_var(name);
      const Var* holder = var && !var->persistable ? holders[var->texture()] : nullptr;
      if (holder && holder != var) return clash(*var, *holder, "while both are needed");
    }
  }
  return std::nullopt;
}

}  // namespace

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
