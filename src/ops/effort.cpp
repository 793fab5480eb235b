#include "ops/effort.h"

#include <algorithm>

#include "base/limits.h"
#include "ops/inference.h"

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

double products_per_value(const Op& layer) {
  const Value* filter = layer.input("Filter");
  return filter ? count_from(filter, 1) : last_size(layer.input(), layer.attrs.get_or(attr::trans_x, false) ? 1 : 0);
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

int64_t evaluation_bytes(const Graph& graph) {
  const std::vector<Op*> ops = graph.sorted_ops();
  std::vector<uint32_t> readers = count_readers(graph, ops);
  const auto bytes_of = [](const Value* value) {
    return value->data || value->unread_weight ? 0 : std::max<int64_t>(byte_size(value->type), 0);
  };
  int64_t alive = 0;
  for (const Value* input : graph.inputs()) alive += bytes_of(input);
  int64_t most = alive;
  for (const Op* op : ops) {
    for (const Value* result : op->results) alive += bytes_of(result);
    most = std::max(most, alive);
    for (const Operand& operand : op->inputs) alive -= --readers[operand.value->id] == 0 ? bytes_of(operand.value) : 0;
    for (const Value* result : op->results) alive -= readers[result->id] == 0 ? bytes_of(result) : 0;
  }
  return most;
}

Status check_evaluation_bytes(int64_t bytes) {
  if (bytes <= limits::kEvaluationBytes) return kOk;
  return limit_exceeded(cat("evaluating it needs ", bytes, " bytes; the limit is ", limits::kEvaluationBytes),
                        limits::kEvaluationBytes)
      .with(remedy::smaller_input());
}

BlockCost cost_of(const Graph& block) { return {std::ssize(block.sorted_ops()) + 1, evaluation_steps(block)}; }

Status LoopBudget::spend(const BlockCost& cost) {
  spent_.ops += cost.ops;
  spent_.steps += cost.steps;
  if (spent_.ops <= limits::kLoopSteps && spent_.steps <= limits::kEvaluationSteps) return kOk;
  return error("endless-loop", cat("it was stopped after ", spent_.ops, " ops, as it does not seem to end"),
               "Check the inputs that decide how often it turns.");
}

std::vector<uint32_t> count_readers(const Graph& graph, const std::vector<Op*>& ops) {
  std::vector<uint32_t> readers(graph.value_id_limit());
  for (const auto* list : {&ops, &graph.outputs()}) {
    for (const Op* op : *list) {
      for (const Operand& operand : op->inputs) ++readers[operand.value->id];
    }
  }
  return readers;
}

}  // namespace pdopt
