#include "ops/evaluator.h"

#include <algorithm>

#include "base/limits.h"
#include "ops/effort.h"
#include "ops/inference.h"

namespace pdopt {
namespace {

// The tensors that are still needed. Each is freed after its last reader.
class LiveTensors {
 public:
  LiveTensors(const Graph& graph, const std::vector<Op*>& ops)
      : tensors_(graph.value_id_limit()), readers_(count_readers(graph, ops)) {}

  const Tensor* find(const Value* value) const {
    const std::optional<Tensor>& tensor = value->data ? value->data : tensors_[value->id];
    return tensor ? &*tensor : nullptr;
  }

  void put(const Value* value, const Tensor& tensor) {
    if (readers_[value->id] == 0) return;
    tensors_[value->id] = tensor;
    bytes_ += static_cast<int64_t>(tensor.bytes().size());
  }

  void release(const Value* value) {
    std::optional<Tensor>& tensor = tensors_[value->id];
    if (--readers_[value->id] > 0 || !tensor) return;
    bytes_ -= static_cast<int64_t>(tensor->bytes().size());
    tensor.reset();
  }

  int64_t bytes() const { return bytes_; }

 private:
  std::vector<std::optional<Tensor>> tensors_;
  std::vector<uint32_t> readers_;
  int64_t bytes_ = 0;
};

Result<Tensors> evaluate_op(const Op& op, const LiveTensors& live, const BlockRunner& run_block,
                            const Substitute& substitute) {
  if (!op.def) return error("cannot-evaluate", "the evaluator does not know this op");
  std::vector<const Tensor*> inputs;
  for (const Operand& operand : op.inputs) {
    if (!inputs.emplace_back(live.find(operand.value))) return error("cannot-evaluate", "it needs the model's weights");
  }
  int64_t needed = live.bytes();
  for (const Value* result : op.results) needed += std::max<int64_t>(byte_size(result->type), 0);
  TRY(check_evaluation_bytes(needed));
  if (auto result = substitute && op.input() ? substitute(op, *live.find(op.input())) : std::nullopt)
    return Tensors{TRY(std::move(*result))};
  return run_op(op, inputs, run_block);
}

Result<Tensors> evaluate_graph(const Graph& graph, std::span<const Tensor> inputs, const EvaluationObserver& observer,
                               const BlockRunner& run_block, const Substitute& substitute = {}) {
  const std::vector<Op*> ops = graph.sorted_ops();
  LiveTensors live(graph, ops);
  for (size_t i = 0; i < inputs.size(); ++i) live.put(graph.inputs()[i], inputs[i]);
  std::optional<Diagnostic> first_problem;
  for (const Op* op : ops) {
    Result<std::vector<Tensor>> results = evaluate_op(*op, live, run_block, substitute);
    if (!results && !first_problem) first_problem = in_op(op->name(), op->result()->name, results.problem());
    if (first_problem && first_problem->id == "limit-exceeded") break;
    for (const Operand& operand : op->inputs) live.release(operand.value);
    for (size_t i = 0; results && i < op->results.size(); ++i) {
      if (observer) observer(*op->results[i], (*results)[i]);
      live.put(op->results[i], (*results)[i]);
    }
  }
  if (first_problem) return *first_problem;
  std::vector<Tensor> answers;
  for (const Op* fetch : graph.outputs()) {
    if (!live.find(fetch->input())) return error("cannot-evaluate", "an output needs the model's weights");
    answers.push_back(*live.find(fetch->input()));
  }
  return answers;
}

}  // namespace

Result<std::vector<Tensor>> evaluate(const Graph& graph, std::span<const Tensor> inputs,
                                     const EvaluationObserver& observer, const Substitute& substitute) {
  LoopBudget budget;
  const BlockRunner run_block = [&](const Graph& block, std::span<const Tensor> arguments) -> Result<Tensors> {
    TRY(budget.spend(cost_of(block)));
    return evaluate_graph(block, arguments, {}, run_block);
  };
  return evaluate_graph(graph, inputs, observer, run_block, substitute);
}

}  // namespace pdopt
