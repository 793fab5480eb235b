#include <algorithm>

#include "driver/admission.h"
#include "driver/commands.h"
#include "driver/pipeline.h"
#include "driver/precision.h"
#include "ir/recipe.h"
#include "verify/broken_weights.h"

namespace pdopt {
namespace {

// Users may have built on the old answers, so they are told of each kind of fault that the output no longer has.
Diagnostics describe_repairs(const Request& request, const Loaded& loaded) {
  const std::unique_ptr<RuntimeFile> file = runtime_file_of(request, loaded);
  if (!file || request.format != loaded.model.source.format) return {};
  Diagnostics faults = file->faults();
  std::ranges::copy(file->faults_on_integers(loaded.model.graph), std::back_inserter(faults));
  const auto kind_of = [](const Diagnostic& fault) { return std::pair(fault.id.text(), fault.op); };
  std::map<std::pair<std::string_view, std::string>, int64_t> counts;
  std::erase_if(faults, [&](const Diagnostic& fault) { return counts[kind_of(fault)]++ > 0; });
  for (Diagnostic& fault : faults) {
    const int64_t others = counts[kind_of(fault)] - 1;
    const bool was_wrong = fault.id == "runtime-wrong";
    fault.message = cat(was_wrong ? "the answer changes, because the runtime got the original wrong: "
                                  : "repaired, as the runtime could not run the original: ",
                        fault.message, others > 0 ? cat(" (and ", others, " more like it)") : "");
    fault.id = was_wrong ? DiagnosticId("answer-changes") : "repaired";
    fault.severity = was_wrong ? Severity::kWarning : Severity::kInfo;
    fault.hint.clear();
  }
  if (Diagnostics fragile = file->faults_on_values(loaded.model.graph, nullptr); !fragile.empty()) {
    fragile[0].id = "answer-may-change";
    fragile[0].severity = Severity::kInfo;
    fragile[0].message = cat("the answer changes on inputs that the runtime got wrong before: ", fragile[0].message);
    fragile[0].hint.clear();
    faults.push_back(fragile[0]);
  }
  return faults;
}

void report_passes(const Request& request, const Pipeline& pipeline, Response& response) {
  const PassContext& context = pipeline.context();
  Names skipped;
  for (const Pass& pass : passes_of(*pipeline.target())) {
    const auto tally = context.tallies.find(pass.name);
    const bool ran = pass.required ? tally != context.tallies.end() : !request.disabled_passes.contains(pass.name);
    if (!ran) continue;
    response.passes.push_back(
        {pass.name, pass.description, tally == context.tallies.end() ? PassTally{} : tally->second});
    if (const int64_t count = response.passes.back().tally.skipped; count > 0)
      skipped.push_back(cat(pass.name, " (", count, ")"));
  }
  if (context.can_change_weights) return;
  response.diagnostics.push_back(info("graph-only",
                                      cat("the weights were not read, so the existing chunks stay valid",
                                          skipped.empty() ? "" : cat("; skipped: ", skipped)),
                                      "Give the weights too, to fold constants and drop unused weights."));
}

Status require_weights(const Request& request, const Loaded& loaded) {
  if (loaded.model.has_weights) return kOk;
  const auto refusal = [&](std::string_view what) {
    const Diagnostic problem = error("weights-needed", cat(what, " without its weights"), "Give the weights too.");
    return request.read.graph_only ? problem.with(remedy::read_weights()) : problem;
  };
  if (target_for(request)->facts().needs_weights) return refusal("a model cannot be written in this format");
  if (request.verify) return refusal("a model cannot be verified");
  if (request.precision != Width::kFloat) return refusal("a model cannot be packed");
  if (request.package_bytes) return refusal("a model cannot be written for a mini-program");
  if (loaded.model.is_packed) return refusal("a packed model cannot be optimized");
  return kOk;
}

// Nothing is written if it added errors to the response. Of the input, only what `target` holds outlives it.
Result<std::optional<Written>> convert(const Request& request, std::shared_ptr<const Target>& target,
                                       Response& response) {
  request.progress("read", 0, 0);
  TRY(admit_source_to_packages(request));
  Loaded loaded = TRY(load(request.files, request.entry, request.read, response.diagnostics));
  TRY(require_weights(request, loaded));
  TRY(check_variances(loaded.model));
  TRY(change_recipe(loaded.model, request.recipe_changes));
  response.recipe = recipe_of(loaded.model);
  response.before = loaded.model.source;
  const Diagnostics repairs = describe_repairs(request, loaded);

  request.progress("optimize", 0, 0);
  Pipeline pipeline(request, loaded);
  pipeline.transform();
  report_passes(request, pipeline, response);

  request.progress("write", 0, 0);
  std::optional<Written> written = pipeline.write(response.diagnostics);
  if (!written || has_errors(response.diagnostics)) return std::optional<Written>();
  for (PassReport& pass : response.passes)
    pass.tally.rewrites = written->is_unchanged ? 0 : pass.tally.rewrites + written->rewrites[pass.name];
  if (const std::optional<Record>& record = pipeline.context().record)
    record->conclude(written->summary, *response.before);
  std::ranges::copy(repairs, std::back_inserter(response.diagnostics));
  target = pipeline.target();
  return written;
}

Result<Verification> verify_written(const Request& request, const OutputFiles& written, Diagnostics& diagnostics) {
  Diagnostics ignored;  // The conversion itself has reported these.
  ReadOptions evaluable = request.read;
  evaluable.whole_ops.reset();
  Model original = TRY(load(request.files, request.entry, evaluable, ignored)).model;
  Loaded result = TRY(load(as_input(written), "", {.keep_dynamic = true}, ignored));
  std::unique_ptr<RuntimeFile> result_file = runtime_file_of(request, result);
  const auto repeat = [&](int64_t rewrites) -> Result<PartlyRewritten> {
    Loaded loaded = TRY(load(request.files, request.entry, request.read, ignored));
    Pipeline pipeline(request, loaded);
    pipeline.transform(rewrites);
    return PartlyRewritten{std::move(loaded.model.graph), pipeline.context().rewrites, pipeline.context().last_pass};
  };
  const auto progress = [&](int64_t done, int64_t total) { request.progress("verify", done, total); };
  return verify({std::move(original), std::move(result.model), std::move(result_file), repeat}, request.samples,
                progress, diagnostics);
}

Status optimize_into(const Request& request, Response& response) {
  std::shared_ptr<const Target> target;
  std::optional<Written> written = TRY(convert(request, target, response));
  if (!written) return kOk;
  TRY(admit_weights_to_packages(request, written->summary.weight_bytes));
  // Before packing, which changes the answers on purpose and measures that itself.
  if (request.verify) response.verification = TRY(verify_written(request, written->files, response.diagnostics));
  if (request.precision != Width::kFloat) {
    response.precision = TRY(apply_precision(request, *target, *written, response.diagnostics));
    if (response.verification) account_for_packing(*response.precision, *response.verification);
  }
  std::optional<bool> is_safe_in_half_floats;
  if (response.verification) is_safe_in_half_floats = response.verification->is_safe_in_half_floats;
  TRY(target->record_half_floats(is_safe_in_half_floats, *response.before, *written));
  response.files = std::move(written->files);
  response.after = std::move(written->summary);
  return kOk;
}

Response attempt(const Request& request) {
  Response response = respond(request, optimize_into);
  if (has_errors(response.diagnostics)) response.files.clear();
  return response;
}

bool asks_for_cpu(const Diagnostic& diagnostic) {
  return std::ranges::count(diagnostic.remedies, remedy::run_on_cpu().option, &Remedy::option) > 0;
}

}  // namespace

Response optimize(const Request& request) {
  // A model that can do without the CPU is written so that a stock runtime takes it too.
  if (request.cpu_fallback) {
    Request for_gpu = request;
    for_gpu.cpu_fallback = false;
    Response response = attempt(for_gpu);
    if (std::ranges::none_of(response.diagnostics, asks_for_cpu)) return response;
  }
  return attempt(request);
}

}  // namespace pdopt
