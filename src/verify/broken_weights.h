// Signs that a model has taken the wrong values for its weights. A Paddle.js file finds them by position alone, so an
// editor that sorts its keys leaves a model that loads and answers nonsense.
#pragma once

#include "verify/trace.h"

namespace pdopt {

// An error for the first batch norm whose variance is negative, which no training gives. `advice` is its hint.
std::optional<Diagnostic> find_negative_variance(const Graph& graph, std::string_view advice);

// The first output that holds nothing but NaN.
std::optional<Name> output_of_nan(const Trace& trace);

}  // namespace pdopt
