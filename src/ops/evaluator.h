// Runs a graph with the reference kernels: Paddle's meaning, whatever a runtime would do.
#pragma once

#include <functional>

#include "ir/graph.h"

namespace pdopt {

// Sees every result as it is computed, but not those inside blocks. It may put another tensor of the same type in its
// place, which later ops read.
using EvaluationObserver = std::function<void(const Value& value, Tensor& tensor)>;

// May give an op's one result from its X, in place of the op's kernel.
using Substitute = std::function<std::optional<Result<Tensor>>(const Op& op, const Tensor& x)>;

// `inputs` are in the order of graph.inputs(), and the answer in that of graph.outputs(). An op that cannot be
// evaluated gives the problem "cannot-evaluate", after the observer has seen all that does not depend on it.
Result<std::vector<Tensor>> evaluate(const Graph& graph, std::span<const Tensor> inputs,
                                     const EvaluationObserver& observer = {}, const Substitute& substitute = {});

}  // namespace pdopt
