#include "paddlejs/faults/faults.h"

#include <algorithm>

#include "paddlejs/faults/old_runtime.h"
#include "paddlejs/faults/scheduling_faults.h"
#include "paddlejs/faults/site.h"
#include "paddlejs/faults/suppression.h"

namespace pdopt::paddlejs {
namespace {

Fault tensor_fault(const Document& document, const MeantShapes& meant, Name name) {
  const Var* var = document.find_var(name);
  if (!var) return name == kInputName ? std::nullopt : Fault(refused(cat(quoted(name), " is not in vars")));
  if (name.str().ends_with("_packed"))
    return refused(cat("the runtime takes ", quoted(name), " for a packed copy, because of its name"));
  if (var->shape.empty() || rank(var->shape) > 4)
    return refused(cat(quoted(name), " is ", var->shape, ", and the runtime needs one to four dimensions"));
  if (!fits_texture(var->shape)) {
    return refused(cat(quoted(name), " is ", var->shape, ", which the runtime cannot lay out in a texture of ",
                       kTextureSide, " a side"));
  }
  if (const std::optional<Shape>& whole = meant.get(name);
      whole && element_count(*whole) != element_count(var->shape)) {
    return wrong(cat(quoted(name), " is ", *whole, ", of which the runtime keeps only ", var->shape));
  }
  return std::nullopt;
}

Fault op_fault(const Site& site, const MeantShapes& meant, bool is_allowed, Runtime runtime) {
  const RuntimeOp& op = site.op;
  const Shader* shader = find_shader(op.type);
  if (!shader && !is_allowed) return refused("the runtime has no such op");
  Names tensors = rendered_results(op);
  tensors.reserve(tensors.size() + op.inputs.size());
  if (tensors.empty()) return refused("the runtime needs its results in the slot Out, Output or Y");
  if (std::ranges::count(tensors, kInputName) > 0 && !site.document.find_var(kInputName))
    return refused(cat("its result ", quoted(kInputName), " is not in vars"));
  size_t textures = 0;
  for (const Slot& slot : op.inputs) {
    if (slot.tensors.empty()) return refused(cat("the runtime cannot load the empty slot ", quoted(slot.name)));
    tensors.insert(tensors.end(), slot.tensors.begin(), slot.tensors.end());
    textures += slot.tensors.size() > 1 && has_quirk(op, Quirk::kBindsWholeList) ? slot.tensors.size() : 1;
    if (shader && is_one_of(slot.name, "ScaleTensor FactorTensor AxisTensor ValueTensor Paddings"))
      return wrong(cat("the runtime ignores its ", slot.name));
  }
  if (textures > kTextureUnits)
    return refused(cat("it reads ", textures, " textures, and a shader can read ", kTextureUnits));
  for (Name name : tensors) {
    if (Fault fault = tensor_fault(site.document, meant, name)) return fault;
  }
  if (!shader) return std::nullopt;
  if (Fault fault = shader_fault(shader->family, site)) return fault;
  if (Fault fault = fused_fault(site)) return fault;
  return runtime == Runtime::kOld ? old_runtime_fault(site) : std::nullopt;
}

// The runtime takes the first input for the boxes and the second for the scores, whatever their slots.
Fault post_op_fault(const PostOp& op, Runtime runtime) {
  if (op.inputs.size() != 2 || op.inputs[0].first != "BBoxes")
    return wrong("the runtime needs BBoxes, and then Scores");
  const char* difference = why_suppression_differs(op.attrs, op.inputs[0].second.shape, op.inputs[1].second.shape);
  if (difference) return wrong(difference);
  return runtime == Runtime::kOld ? old_suppression_fault(op) : std::nullopt;
}

Diagnostics loading_faults(const Document& document) {
  const bool has_chunks = document.chunk_count.value_or(0) > 0;
  for (const Var& var : document.vars()) {
    if (has_chunks && var.shape.empty())
      return {about_tensor(var.name, refused(cat("the loader fails on the shape [] of ", quoted(var.name))))};
    if (!has_chunks && var.persistable && !var.is_inline) {
      return {wrong("the runtime loads no weights, as chunkNum is missing")};
    }
  }
  const Var* image = document.find_var(kInputName);
  if (image && document.feed_shape && with_leading_ones(image->shape, 4) != *document.feed_shape) {
    return {wrong(cat("feedShape is ", *document.feed_shape, ", but the input is recorded as ", image->shape))};
  }
  return {};
}

}  // namespace

Diagnostics find_faults(const Document& document, const MeantShapes& meant, const AllowedOps& allowed_ops,
                        Runtime runtime) {
  Diagnostics faults = loading_faults(document);
  CanonicalAttributes canonical;
  std::vector<bool> is_live;
  for (const RuntimeOp& op : document.ops) {
    const Names results = rendered_results(op);
    is_live.push_back(meant.empty() || op.is_connect() || (!results.empty() && meant.get(results.front())));
    if (op.is_feed_or_fetch()) continue;
    // The runtime compiles a dead op too, but what that computes does not matter.
    const Fault fault =
        op_fault(Site(op, document, meant, canonical), meant, allowed_ops.contains(op.type.text()), runtime);
    if (fault && (is_live.back() || fault->id == "runtime-refuses"))
      faults.push_back(in_op(op.type, results.empty() ? Name() : results.front(), *fault));
  }
  std::ranges::copy(find_scheduling_faults(document, is_live), std::back_inserter(faults));
  for (const PostOp& op : document.post_ops) {
    if (const Fault fault = post_op_fault(op, runtime)) faults.push_back(in_op(op.type, op.result, *fault));
  }
  return faults;
}

}  // namespace pdopt::paddlejs
