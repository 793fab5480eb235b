#include "driver/trial_run.h"

#include <algorithm>

#include "base/limits.h"
#include "ops/effort.h"
#include "paddlejs/faults/value_faults.h"
#include "paddlejs/runtime/abilities.h"
#include "paddlejs/runtime/textures.h"
#include "verify/broken_weights.h"
#include "verify/half_floats.h"
#include "verify/sample_inputs.h"

namespace pdopt {
namespace {

// Each fragile op is listed once, as an error if any of the inputs upsets it.
Diagnostics find_faulty_ops(const Graph& graph, const std::vector<TestInput>& inputs) {
  Diagnostics faults = paddlejs::find_value_faults(graph, nullptr);
  for (const TestInput& input : inputs) {
    const Diagnostics found = paddlejs::find_value_faults(graph, &input.tensors);
    for (size_t i = 0; i < faults.size(); ++i) {
      if (found[i].severity == Severity::kError) faults[i] = found[i];
    }
  }
  std::ranges::copy(paddlejs::find_integer_faults(graph), std::back_inserter(faults));
  return faults;
}

// A sound model may answer NaN to negative values, so it gets a second chance without any.
std::optional<Diagnostic> find_answer_of_nan(const Loaded& loaded, const std::vector<TestInput>& inputs,
                                             std::span<const Tensor> samples) {
  const Graph& graph = loaded.model.graph;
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
                                  advice_on_weights(loaded)));
}

}  // namespace

bool is_worth_evaluating(const Model& model, std::span<const Tensor> samples) {
  if (!model.has_weights || !samples.empty()) return model.has_weights;
  const auto is_oversized = [](const Op* op) { return op->def && paddlejs::oversized_tensor(*op); };
  const auto fits = [](const Value* input) { return element_count(input->shape()) <= paddlejs::kTextureValues; };
  return evaluation_steps(model.graph) <= limits::kUnaskedSteps && check_effort(model.graph) &&
         std::ranges::all_of(model.graph.inputs(), fits) &&
         std::ranges::none_of(model.graph.sorted_ops(), is_oversized);
}

Result<TrialRun> trial_run(const Loaded& loaded, std::span<const Tensor> samples) {
  const Graph& graph = loaded.model.graph;
  std::vector<TestInput> inputs;
  // A sample of the wrong shape is refused even where it cannot be used.
  if (!samples.empty() || is_worth_evaluating(loaded.model, samples)) inputs = TRY(test_inputs(graph, samples));
  if (!loaded.model.has_weights) inputs.clear();

  const Status variances = check_variances(graph, advice_on_weights(loaded));
  TrialRun run{loaded.paddlejs ? find_faulty_ops(graph, inputs) : Diagnostics(),
               variances ? find_answer_of_nan(loaded, inputs, samples) : variances.problem()};
  if (run.broken_weights) run.broken_weights->fixable = false;
  return run;
}

std::optional<double> try_half_floats(Loaded loaded, std::span<const Tensor> samples, Diagnostics& diagnostics) {
  const auto has_texture = [&](Name name) { return loaded.paddlejs->document.find_var(name) != nullptr; };
  return try_half_floats(std::move(loaded.model.graph), has_texture, samples, diagnostics);
}

}  // namespace pdopt
