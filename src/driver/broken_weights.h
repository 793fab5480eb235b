// Signs that a model has taken the wrong values for its weights. A Paddle.js file finds them by position alone, so an
// editor that sorts its keys leaves a model that loads and answers nonsense.
#pragma once

#include "driver/load.h"
#include "driver/trace.h"

namespace pdopt {

// An error for the first batch norm whose variance is negative, which no training gives.
std::optional<Diagnostic> find_negative_variance(const Loaded& loaded);

// The first output that holds nothing but NaN.
std::optional<Name> output_of_nan(const Trace& trace);

// What may be wrong with the weights of this kind of model.
std::string_view advice_on_weights(const Loaded& loaded);

}  // namespace pdopt
