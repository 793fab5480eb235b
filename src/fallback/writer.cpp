#include "fallback/writer.h"

#include <algorithm>

#include "base/limits.h"
#include "fallback/manifest.h"
#include "fallback/part.h"
#include "fallback/summary.h"
#include "ops/blocks.h"
#include "paddlejs/target.h"
#include "text/print_graph.h"

namespace pdopt::fallback {
namespace {

// Real models settle in two or three. After this many, a part that still fails goes to the CPU as a whole.
constexpr int kCarefulAttempts = 12;

// One placement, written.
struct Attempt {
  std::vector<StoredPart> parts;
  Written written;  // All but its files.
  Summary on_cpu;
  Diagnostics remarks;
  bool has_failed = false;
};

class PartWriter {
 public:
  PartWriter(const Graph& graph, const WriteOptions& options) : graph_(graph), options_(options), placement_(graph) {
    options_.gpu.chunk_bytes = limits::kWeightBytes;
  }

  Result<Attempt> settle() {
    for (;; ++attempts_) {
      placement_.arrange();
      Attempt attempt;
      for (Stage stage = 0; stage < placement_.stages().size(); ++stage) {
        Part part = TRY(extract_part(graph_, placement_, stage));
        if (part.outputs.empty()) continue;
        if (part.is_on_gpu)
          add_gpu_part(std::move(part), stage, attempt);
        else
          TRY(add_cpu_part(part, attempt));
      }
      if (!attempt.has_failed) return attempt;
    }
  }

 private:
  static Status add_cpu_part(const Part& part, Attempt& attempt) {
    for (const Op* op : nested_ops(part.graph)) {
      if (op->def) continue;
      return in_op(op->name(), op->result()->name,
                   error("unsupported-op", "the runtime cannot run it here, and the CPU does not know it"));
    }
    StoredGraph stored = store_graph(part.graph);
    attempt.parts.push_back(
        {false, std::move(stored.text), part.inputs, part.outputs, {"", std::move(stored.weights)}});
    const Summary summary = summary_of(part.graph, /*list_nodes=*/true);
    add_to_summary(attempt.written.summary, summary);
    add_to_summary(attempt.on_cpu, summary);
    return kOk;
  }

  void add_gpu_part(Part part, Stage stage, Attempt& attempt) {
    Model model{std::move(part.graph)};
    const std::unique_ptr<Target> target = paddlejs::make_target(options_.gpu, nullptr);
    PassContext context{.disabled = options_.disabled_passes,
                        .op_budget = model.graph.op_id_limit() + size_t{limits::kAddedOps}};
    run_phases(model.graph, context, target->phases());
    const Refusals refusals = find_refusals(*target, model.graph);
    Diagnostics diagnostics;
    std::optional<Written> written;
    if (refusals.empty()) written = target->write(model, refusals, diagnostics);
    if (!written) {
      attempt.has_failed = true;
      keep_culprits_from_gpu(stage, refusals, diagnostics);
      return;
    }
    std::ranges::copy(diagnostics, std::back_inserter(attempt.remarks));
    for (const auto& [pass, tally] : context.tallies) attempt.written.rewrites[pass] += tally.rewrites;
    for (const auto& [pass, count] : written->rewrites) attempt.written.rewrites[pass] += count;
    add_to_summary(attempt.written.summary, written->summary);
    attempt.parts.emplace_back(StoredPart{true, "", part.inputs, part.outputs}).set_files(std::move(written->files));
  }

  void keep_culprits_from_gpu(Stage stage, const Refusals& refusals, const Diagnostics& faults) {
    bool has_culprit = false;
    for (const auto& [op, reason] : refusals) {
      if (op->origin != kNoOrigin) has_culprit |= placement_.keep_from_gpu(*graph_.op_with_id(op->origin));
    }
    NameSet faulty;
    for (const Diagnostic& fault : faults) faulty.insert(fault.tensor);
    const std::vector<const Op*>& ops = placement_.stages()[stage];
    for (const Op* op : ops) {
      const Name name = op->result()->name;
      if (!name.empty() && faulty.contains(name)) has_culprit |= placement_.keep_from_gpu(*op);
    }
    if (has_culprit && attempts_ < kCarefulAttempts) return;
    for (const Op* op : ops) placement_.keep_from_gpu(*op);
  }

  const Graph& graph_;
  WriteOptions options_;
  Placement placement_;
  int attempts_ = 0;
};

Diagnostic describe_placement(const Attempt& attempt) {
  const int64_t gpu_parts = std::ranges::count_if(attempt.parts, &StoredPart::is_on_gpu);
  const int64_t cpu_parts = std::ssize(attempt.parts) - gpu_parts;
  Names kinds;
  Datum counts;
  for (const auto& [type, count] : attempt.on_cpu.op_counts) {
    kinds.push_back(count > 1 ? cat(type, " (", count, ")") : type);
    counts.add(type, count);
  }
  const size_t on_cpu = attempt.on_cpu.nodes.size();
  int64_t on_gpu = -static_cast<int64_t>(on_cpu);
  for (const auto& [type, count] : attempt.written.summary.op_counts) on_gpu += count;
  return info("cpu-fallback",
              cat("ops on the GPU: ", on_gpu, ", in ", gpu_parts, gpu_parts == 1 ? " part" : " parts",
                  "; ops on the CPU: ", on_cpu, ", in ", cpu_parts, cpu_parts == 1 ? " part" : " parts",
                  kinds.empty() ? "" : cat(": ", kinds)),
              "Open this model with openModel of paddlejs-opt/run. A stock Runner cannot load it.")
      .noting("gpuOps", on_gpu)
      .noting("gpuParts", gpu_parts)
      .noting("cpuOps", counts)
      .noting("cpuParts", cpu_parts);
}

}  // namespace

Result<Written> write_model(const Model& model, const WriteOptions& options, Diagnostics& diagnostics) {
  const Graph& graph = model.graph;
  Attempt attempt = TRY(PartWriter(graph, options).settle());
  diagnostics.push_back(describe_placement(attempt));
  std::ranges::copy(attempt.remarks, std::back_inserter(diagnostics));

  Written written = std::move(attempt.written);
  Summary& summary = written.summary;
  describe_interface(graph, summary);
  Manifest manifest{summary.inputs, {}, std::move(attempt.parts), model.kept_keys};
  for (const Op* fetch : graph.outputs())
    manifest.outputs.push_back({output_name(fetch), handover_name(fetch->input())});
  written.files = write_manifest(manifest, options.gpu.chunk_bytes);

  summary.format = "paddlejs";
  summary.model_bytes = written.files.front().size();
  for (const StoredPart& part : manifest.parts) summary.weight_bytes += part.weights.size();
  if (!options.gpu.list_nodes) summary.nodes.clear();
  for (Node& node : summary.nodes) {
    if (node.origin != kNoOrigin) node.origin = graph.op_with_id(node.origin)->origin;
  }
  return written;
}

}  // namespace pdopt::fallback
