#include "driver/pipeline.h"

#include "base/limits.h"
#include "sizes/free_of_sizes.h"

namespace pdopt {

Pipeline::Pipeline(const Request& request, Loaded& loaded)
    : request_(request), loaded_(loaded), target_(target_for(request, &loaded)) {
  if (!loaded.model.is_resizable) loaded.model.is_resizable = is_free_of_sizes(loaded.model);
  context_.can_change_weights = loaded.model.has_weights;
  constexpr size_t kRewritesOfAnOp = 8;
  context_.op_budget = kRewritesOfAnOp * loaded.model.graph.op_id_limit() + limits::kAddedOps;
  context_.disabled = request.disabled_passes;
  context_.tallies[kDeadOpsPass.name].rewrites = loaded.model.dead_ops;
  if (request.read.list_nodes) context_.record.emplace(loaded.model, kDeadOpsPass.name);
}

void Pipeline::transform(int64_t budget) {
  Graph& graph = loaded_.model.graph;
  context_.rewrite_budget = budget;
  target_->prepare(graph);
  run_phases(graph, context_, target_->phases(), request_.passes);
}

std::optional<Written> Pipeline::write(Diagnostics& diagnostics) const {
  const Model& model = loaded_.model;
  diagnostics.insert(diagnostics.end(), model.obstacles.begin(), model.obstacles.end());
  if (!model.obstacles.empty()) return std::nullopt;
  if (model.graph.op_id_limit() > context_.op_budget) {
    diagnostics.push_back(
        limit_exceeded(cat("rewriting it would add more than ", limits::kAddedOps, " ops"), limits::kAddedOps)
            .with(remedy::smaller_input())
            .with(remedy::write_onnx()));
    return std::nullopt;
  }
  for (const auto& [phase, sweeps] : context_.unsettled) {
    diagnostics.push_back(
        info("not-settled",
             cat("the phase ", quoted(phase), " still changed the graph in the last of its ", sweeps, " sweeps"),
             "The answers are not affected, but the model may have more ops than it needs.")
            .noting("limit", sweeps));
  }
  return target_->write(model, find_refusals(*target_, model.graph), diagnostics);
}

}  // namespace pdopt
