#include "ops/effort.h"
#include "ops/inference.h"

#include <algorithm>

namespace pdopt {

double count_from(const Value* value, int64_t first_axis) {
  double count = 1;
  for (int64_t axis = first_axis; axis < value->rank(); ++axis) {
    count *= static_cast<double>(is_known(value->shape()[axis]) ? value->shape()[axis] : 1);
  }
  return count;
}

double last_size(const Value* value, int64_t skipped) {
  const int64_t axis = std::max<int64_t>(value->rank() - 1 - skipped, 0);
  return count_from(value, axis) / std::max(count_from(value, axis + 1), 1.0);
}

double evaluation_steps(const Op& op) {
  if (!op.def) return 0;
  double values = 0;
  for (const Operand& operand : op.inputs) values += reads_only_shape(op, operand.slot) ? 0 : count_from(operand.value);
  for (const Value* result : op.results) values += count_from(result);
  return values * kStepsPerValue + (op.def->effort ? op.def->effort(op) : 0);
}

double evaluation_steps(const Graph& graph) {
  double steps = 0;
  for (const Value* input : graph.inputs()) steps += count_from(input) * kStepsPerValue;
  for (const Op* op : graph.sorted_ops()) steps += evaluation_steps(*op);
  return steps;
}

}  // namespace pdopt
