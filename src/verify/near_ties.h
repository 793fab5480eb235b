// Some ops jump: rounding alone decides which of two nearly equal boxes is kept, which class is the largest, or on
// which side of a threshold a value falls. Two graphs can then differ by much and both be right.
#pragma once

#include "verify/trace.h"

namespace pdopt {

bool has_jumps(const Graph& graph);

// A trace of `original` in which each near tie falls as it does in `rewritten`, so that all that follows can still be
// compared. What a jumping op reads is recorded as `original` computes it, and so is compared as strictly as ever.
Result<Trace> trace_with_ties_of(const Graph& rewritten, const Graph& original, const std::vector<Tensor>& inputs);

// A quantized model has near ties in every layer, and a target that rounds with other arithmetic decides some of them
// otherwise, even on the very same tensor. This says whether that can be the cause of the first mismatch.
bool may_come_from_quantizer(const Graph& original, const Comparison& comparison);

}  // namespace pdopt
