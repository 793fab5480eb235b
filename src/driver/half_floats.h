// Many phones keep every texture in half floats. Shaders still compute in float32, so only what is stored is rounded.
#pragma once

#include "driver/load.h"

namespace pdopt {

// Evaluates a Paddle.js model as such a device would, and gives the largest change in an output, relative to that
// output's largest value. A large one adds a warning that names the first tensor that breaks. Gives nothing for a model
// that cannot be evaluated.
std::optional<double> try_half_floats(Loaded loaded, std::span<const Tensor> samples, Diagnostics& diagnostics);

}  // namespace pdopt
