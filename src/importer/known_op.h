// Adding an op of a file that we know, in the form that the graph has: operands lined up as in NumPy, channels first,
// fused activations apart, and the ops that the graph does without expanded.
#pragma once

#include "ops/builder.h"

namespace pdopt {

// `spec` has been respelled. Gives its results.
Result<Values> add_known_op(Builder& builder, OpSpec spec);

}  // namespace pdopt
