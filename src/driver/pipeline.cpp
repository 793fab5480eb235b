#include "driver/pipeline.h"

#include <algorithm>

#include "ir/limits.h"
#include "onnx/passes/passes.h"
#include "onnx/writer.h"
#include "paddlejs/lower/lowering.h"
#include "paddlejs/write/writer.h"

namespace pdopt {

Pipeline::Pipeline(const Request& request, Loaded& loaded) : request_(request), loaded_(loaded) {
  context_.can_change_weights = loaded.model.has_weights;
  constexpr size_t kRewritesOfAnOp = 8;
  context_.op_budget = kRewritesOfAnOp * loaded.model.graph.op_id_limit() + limits::kAddedOps;
  context_.disabled = request.disabled_passes;
  context_.tallies[kDeadOpsPass.name].rewrites = loaded.model.dead_ops;
}

void Pipeline::transform(int64_t budget) {
  Graph& graph = loaded_.model.graph;
  context_.rewrite_budget = budget;
  if (writes_onnx(request_)) {
    simplify(graph, context_, request_.passes);
    simplify(graph, context_, onnx::onnx_passes());
    return;
  }
  post_ops_ = paddlejs::detach_post_ops(graph);
  simplify(graph, context_, request_.passes);
  paddlejs::lower(graph, context_, request_.passes);
}

std::optional<Written> Pipeline::write(Diagnostics& diagnostics) const {
  const Model& model = loaded_.model;
  if (model.graph.op_id_limit() > context_.op_budget) {
    diagnostics.push_back(
        limit_exceeded(cat("rewriting it would add more than ", limits::kAddedOps, " ops"), limits::kAddedOps)
            .with(remedy::smaller_input())
            .with(remedy::write_onnx()));
    return std::nullopt;
  }
  if (writes_onnx(request_)) return onnx::write_model(model, {request_.opset, request_.read.list_nodes}, diagnostics);
  paddlejs::WriteOptions options{.chunk_bytes = request_.chunk_bytes,
                                 .inline_weights = request_.read.graph_only && model.has_weights,
                                 .allowed_ops = request_.allowed_ops,
                                 .post_ops = post_ops_,
                                 .list_nodes = request_.read.list_nodes};
  if (const std::optional<paddlejs::Source>& source = loaded_.paddlejs; source && !model.has_weights) {
    options.channels_last = source->document.channels_last;
    options.existing_chunks = source->document.chunk_count.value_or(0);
    if (options.existing_chunks == 0) {
      options.existing_chunks = std::max<int64_t>(std::ssize(source->chunk_files), 1);
      diagnostics.push_back(warning("chunk-names",
                                    cat("the model has no chunkNum, so ", options.existing_chunks, " is written"),
                                    "The runtime counts chunks from chunk_1.dat: rename them if yours start at 0."));
    }
  }
  return paddlejs::write_model(model, options, diagnostics);
}

std::vector<Pass> passes_for(const Request& request) {
  std::vector<Pass> passes{kDeadOpsPass};
  std::ranges::copy(neutral_passes(), std::back_inserter(passes));
  std::ranges::copy(writes_onnx(request) ? onnx::onnx_passes() : paddlejs::lowering_passes(),
                    std::back_inserter(passes));
  return passes;
}

std::vector<Pass> all_passes() {
  std::vector<Pass> passes = passes_for({});
  std::ranges::copy(onnx::onnx_passes(), std::back_inserter(passes));
  return passes;
}

}  // namespace pdopt
