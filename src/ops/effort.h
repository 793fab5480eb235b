// How long evaluation would take, so that a small file cannot ask for hours of it.
#pragma once

#include "ir/graph.h"

namespace pdopt {

// In steps of about one multiplication in a matrix product. A size that is open counts as 1.
double evaluation_steps(const Op& op);
double evaluation_steps(const Graph& graph);

// For the definitions of ops that read a value more than once.

// What it costs to visit a value outside a matrix product.
inline constexpr double kStepsPerValue = 32;
// The number of values from an axis on.
double count_from(const Value* value, int64_t first_axis = 0);
// The size of the last axis, or of one that is `skipped` before it.
double last_size(const Value* value, int64_t skipped = 0);

}  // namespace pdopt
