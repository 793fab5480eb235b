// How much time and memory evaluation would take, so that a small file cannot ask for hours or gigabytes.
#pragma once

#include "base/diagnostic.h"
#include "ir/graph.h"

namespace pdopt {

// In steps of about one multiplication in a matrix product. A size that is open counts as 1.
double evaluation_steps(const Op& op);
double evaluation_steps(const Graph& graph);

// The most that the tensors which are alive at once take, without the weights. A tensor with an open size counts as 0.
int64_t evaluation_bytes(const Graph& graph);
Status check_evaluation_bytes(int64_t bytes);
// How often `ops` and the graph's outputs read each value, by its id.
std::vector<uint32_t> count_readers(const Graph& graph, const std::vector<Op*>& ops);

// What one run of a block counts for.
struct BlockCost {
  int64_t ops = 0;
  double steps = 0;
};
BlockCost cost_of(const Graph& block);

// Stops the loops of one evaluation when they do not seem to end.
class LoopBudget {
 public:
  Status spend(const BlockCost& cost);

 private:
  BlockCost spent_;
};

// For the definitions of ops that read a value more than once.

// What it costs to visit a value outside a matrix product.
inline constexpr double kStepsPerValue = 32;
// The number of values from an axis on.
double count_from(const Value* value, int64_t first_axis = 0);
// How many products a convolution or a matrix product sums for each value.
double products_per_value(const Op& layer);
// The size of the last axis, or of one that is `skipped` before it.
double last_size(const Value* value, int64_t skipped = 0);

}  // namespace pdopt
