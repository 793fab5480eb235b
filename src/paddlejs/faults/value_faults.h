// Faults that depend on the values: shaders that overflow, or are undefined, on part of their range.
#pragma once

#include "paddlejs/format/document.h"

namespace pdopt::paddlejs {

// Whether the runtime's own shader for this softmax, tanh or pow is right for all that its input can hold.
bool is_safe_for_all_values(const Op& op);

// A warning, "runtime-fragile", for each op of an unlowered graph that is not. With `inputs`, the graph is evaluated,
// and those that the values do upset become errors.
Diagnostics find_value_faults(const Graph& graph, const std::vector<Tensor>* inputs);

// Whether the op gives fractions when it is given whole floats. On integers, Paddle cuts those off.
bool makes_fractions(const Op& op);

// An error, "runtime-wrong", for each op on integers whose fractions the runtime would keep.
Diagnostics find_integer_faults(const Graph& graph);

// A warning if weights are too large for devices that compute in half floats.
Diagnostics find_half_float_overflow(const Document& document);

}  // namespace pdopt::paddlejs
