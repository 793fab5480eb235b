#include "verify/trial_run.h"

#include <algorithm>

#include "base/limits.h"
#include "ops/effort.h"
#include "verify/broken_weights.h"
#include "verify/sample_inputs.h"

namespace pdopt {
namespace {

// Each fragile op is listed once, as an error if any of the inputs upsets it.
Diagnostics find_faulty_ops(const Graph& graph, const RuntimeFile& file, const std::vector<TestInput>& inputs) {
  Diagnostics faults = file.faults_on_values(graph, nullptr);
  for (const TestInput& input : inputs) {
    const Diagnostics found = file.faults_on_values(graph, &input.tensors);
    for (size_t i = 0; i < faults.size(); ++i) {
      if (found[i].severity == Severity::kError) faults[i] = found[i];
    }
  }
  std::ranges::copy(file.faults_on_integers(graph), std::back_inserter(faults));
  return faults;
}

// A sound model may answer NaN to negative values, so it gets a second chance without any.
std::optional<Diagnostic> find_answer_of_nan(const Model& model, const std::vector<TestInput>& inputs,
                                             std::span<const Tensor> samples) {
  const Graph& graph = model.graph;
  std::optional<Name> output;
  const auto answers_nan = [&](const TestInput& input) {
    const Result<Trace> answer = trace(graph, input.tensors);
    return answer && (output = output_of_nan(*answer));
  };
  if (inputs.empty() || !std::ranges::all_of(inputs, answers_nan)) return std::nullopt;
  const Result<TestInput> bright = generated_input(graph, samples, Picture::kBright);
  if (!bright || !answers_nan(*bright)) return std::nullopt;
  const Name name = output.value_or(Name());
  return about_tensor(name, error("broken-weights", cat("the output ", quoted(name), " is NaN for every input tried"),
                                  model.advice_on_weights));
}

}  // namespace

bool is_quick_to_evaluate(const Graph& graph) {
  return evaluation_steps(graph) <= limits::kUnaskedSteps && check_effort(graph);
}

Result<TrialRun> trial_run(const Model& model, const RuntimeFile* file, std::span<const Tensor> samples,
                           bool may_evaluate) {
  std::vector<TestInput> inputs;
  // A sample of the wrong shape is refused even where it cannot be used.
  if (!samples.empty() || may_evaluate) inputs = TRY(test_inputs(model.graph, samples));
  if (!may_evaluate) inputs.clear();

  const Status variances = check_variances(model);
  TrialRun run{file ? find_faulty_ops(model.graph, *file, inputs) : Diagnostics(),
               variances ? find_answer_of_nan(model, inputs, samples) : variances.problem()};
  if (run.broken_weights) run.broken_weights->fixable = false;
  return run;
}

}  // namespace pdopt
