// What `check` learns by evaluating a model.
#pragma once

#include "ir/model.h"
#include "ir/runtime_file.h"

namespace pdopt {

// Whether evaluation is quick enough to be done although the user has not asked for it.
bool is_quick_to_evaluate(const Graph& graph);

struct TrialRun {
  Diagnostics value_faults;  // Ops that the runtime gets wrong on some values.
  std::optional<Diagnostic> broken_weights;
};

// `file` is null if no runtime loads the model as it is. Unless it `may_evaluate`, only the weights are looked at.
Result<TrialRun> trial_run(const Model& model, const RuntimeFile* file, std::span<const Tensor> samples,
                           bool may_evaluate);

}  // namespace pdopt
