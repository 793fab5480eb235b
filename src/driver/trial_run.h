// What `check` learns by evaluating a model.
#pragma once

#include "driver/load.h"

namespace pdopt {

// Unless the user gave samples, evaluation must not take long, and is left out where the runtime could not hold the
// tensors anyway.
bool is_worth_evaluating(const Model& model, std::span<const Tensor> samples);

struct TrialRun {
  Diagnostics value_faults;  // Of a Paddle.js model: ops that the runtime gets wrong on some values.
  std::optional<Diagnostic> broken_weights;
};

Result<TrialRun> trial_run(const Loaded& loaded, std::span<const Tensor> samples);

// For a Paddle.js model.
std::optional<double> try_half_floats(Loaded loaded, std::span<const Tensor> samples, Diagnostics& diagnostics);

}  // namespace pdopt
