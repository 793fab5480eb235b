// A record of one evaluation, and the comparison of two such records.
#pragma once

#include "ops/evaluator.h"

namespace pdopt {

// Two tensors agree if no value differs by more than this share of the largest.
inline constexpr double kTolerance = 1e-3;

// The values of a graph's named tensors. A name may stand for several, as Paddle works in place.
struct Trace {
  struct Entry {
    Name name;
    int64_t size;
    Tensor values;  // Of a large inner tensor, an even spread of them.
    // Other answers that are as good, because a near tie before this tensor could fall either way.
    std::vector<Tensor> alternatives;
  };

  std::vector<Entry> entries;  // In the order of evaluation.
  std::vector<Entry> outputs;  // None if an op could not be evaluated.
  std::optional<Diagnostic> unevaluated;

  // `other` is a trace of the same graph.
  void accept_also(const Trace& other);
};

// `observer` sees each result after it has been recorded. The inputs are fitted to the graph's own types.
Result<Trace> trace(const Graph& graph, std::vector<Tensor> inputs, const EvaluationObserver& observer = {});

struct Comparison {
  double difference = 0;  // The largest up to the first mismatch, relative to its tensor's largest value.
  int64_t tensors = 0;    // How many were compared.
  std::optional<Name> first_mismatch;
  bool is_in_output = false;  // All inner tensors agree.
};

// Inner tensors are paired by name, and outputs by position, so that none goes uncompared.
Comparison compare(const Trace& expected, const Trace& actual, double tolerance = kTolerance);

// The largest difference in any output.
double output_difference(const Trace& expected, const Trace& actual);

}  // namespace pdopt
