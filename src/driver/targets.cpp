#include "driver/targets.h"

#include <algorithm>

#include "driver/lean.h"
#include "fallback/target.h"
#include "onnx/passes/passes.h"
#include "onnx/target.h"
#include "paddlejs/runtime_file.h"
#include "paddlejs/target.h"

namespace pdopt {
namespace {

// The lean module lists these too, but must not link them.
constexpr std::array kOnnxPassesWithoutCode = [] {
  std::array passes = onnx::kOnnxPasses;
  for (Pass& pass : passes) pass.rewrite = nullptr;
  return passes;
}();

paddlejs::Runtime runtime_of(const Request& request) {
  return request.for_old_runtime ? paddlejs::Runtime::kOld : paddlejs::Runtime::kLast;
}

void add_new_passes(std::span<const Pass> more, std::vector<Pass>& passes) {
  for (const Pass& pass : more) {
    if (std::ranges::count(passes, pass.name, &Pass::name) == 0) passes.push_back(pass);
  }
}

}  // namespace

std::vector<std::unique_ptr<Target>> all_targets(const Request& request, const Loaded* loaded) {
  const bool has_weights = !loaded || loaded->model.has_weights;
  const paddlejs::WriteOptions for_paddlejs{
      .chunk_bytes = request.chunk_bytes,
      .has_weights = has_weights,
      .inline_weights = request.read.graph_only && has_weights,
      .allowed_ops = request.allowed_ops,
      .runtime = runtime_of(request),
      .shares_textures = !request.disabled_passes.contains(paddlejs::kShareTextures.name),
      .list_nodes = request.read.list_nodes};
  std::vector<std::unique_ptr<Target>> targets;
  targets.push_back(!kIsLean && request.cpu_fallback
                        ? fallback::make_target({for_paddlejs, request.disabled_passes,
                                                 loaded && loaded->is_in_parts ? loaded->model.source.file : ""})
                        : paddlejs::make_target(for_paddlejs, loaded ? loaded->paddlejs : nullptr));
  if (kIsLean) return targets;
  targets.push_back(onnx::make_target({request.opset, request.for_wechat, request.read.list_nodes,
                                       loaded ? loaded->onnx : nullptr, request.disabled_passes.empty()}));
  return targets;
}

std::unique_ptr<Target> target_for(const Request& request, const Loaded* loaded) {
  for (std::unique_ptr<Target>& target : all_targets(request, loaded)) {
    if (target->facts().name == request.format) return std::move(target);
  }
  internal_error(cat("there is no target ", quoted(request.format)));
}

std::unique_ptr<RuntimeFile> runtime_file_of(const Request& request, const Loaded& loaded) {
  return loaded.paddlejs ? paddlejs::as_runtime_file(loaded.paddlejs, request.allowed_ops, runtime_of(request))
                         : nullptr;
}

std::vector<Pass> passes_of(const Target& target) {
  std::vector<Pass> passes{kDeadOpsPass};
  add_new_passes(neutral_passes(), passes);
  for (const Phase& phase : target.phases()) add_new_passes(phase.passes, passes);
  return passes;
}

std::vector<Pass> all_passes() {
  std::vector<Pass> passes;
  for (const std::unique_ptr<Target>& target : all_targets({})) add_new_passes(passes_of(*target), passes);
  if (kIsLean) add_new_passes(kOnnxPassesWithoutCode, passes);
  return passes;
}

}  // namespace pdopt
