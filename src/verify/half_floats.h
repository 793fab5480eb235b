// Warns of a model whose answer does not hold on phones that keep every texture in half floats.
#pragma once

#include "verify/half_float_device.h"

namespace pdopt {

// Gives the largest change in an output of a Paddle.js model, relative to that output's largest value: on the worst
// sample, or else on average over the worse kind of generated picture. A large one adds a warning that names the first
// tensor that breaks, and so do detections or labels that change. Gives nothing for a model that cannot be evaluated.
std::optional<double> try_half_floats(Graph graph, const RuntimeFile& file, std::span<const Tensor> samples,
                                      Diagnostics& diagnostics);

}  // namespace pdopt
