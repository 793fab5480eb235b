// Signs that a model has taken the wrong values for its weights. A Paddle.js file finds them by position alone, so an
// editor that sorts its keys leaves a model that loads and answers nonsense.
#pragma once

#include "ir/model.h"
#include "verify/trace.h"

namespace pdopt {

// Refuses the first batch norm whose variance is negative, which no training gives.
Status check_variances(const Model& model);

// The first output that holds nothing but NaN.
std::optional<Name> output_of_nan(const Trace& trace);

}  // namespace pdopt
