#include "ops/evaluator.h"

#include <algorithm>
#include <cmath>

#include "ir/limits.h"
#include "ops/inference.h"

namespace pdopt {
namespace {

// The tensors that are still needed. Each is freed after its last reader.
class LiveTensors {
 public:
  LiveTensors(const Graph& graph, const std::vector<Op*>& ops)
      : tensors_(graph.value_id_limit()), readers_(graph.value_id_limit()) {
    for (const auto* list : {&ops, &graph.outputs()}) {
      for (const Op* op : *list) {
        for (const Operand& operand : op->inputs) ++readers_[operand.value->id];
      }
    }
  }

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

Result<std::vector<Tensor>> evaluate_op(const Op& op, const LiveTensors& live) {
  if (!op.def) return error("cannot-evaluate", "the evaluator does not know this op");
  std::vector<const Tensor*> inputs;
  for (const Operand& operand : op.inputs) {
    if (!inputs.emplace_back(live.find(operand.value))) return error("cannot-evaluate", "it needs the model's weights");
  }
  int64_t needed = live.bytes();
  for (const Value* result : op.results) needed += std::max<int64_t>(byte_size(result->type), 0);
  if (needed > limits::kEvaluationBytes) {
    return error("limit-exceeded",
                 cat("evaluating it needs ", needed, " bytes; the limit is ", limits::kEvaluationBytes),
                 "Use a smaller --input-shape.");
  }
  return run_op(op, inputs);
}

}  // namespace

Result<std::vector<Tensor>> evaluate(const Graph& graph, std::span<const Tensor> inputs,
                                     const EvaluationObserver& observer) {
  const std::vector<Op*> ops = graph.sorted_ops();
  LiveTensors live(graph, ops);
  for (size_t i = 0; i < inputs.size(); ++i) live.put(graph.inputs()[i], inputs[i]);
  std::optional<Diagnostic> first_problem;
  for (const Op* op : ops) {
    const Result<std::vector<Tensor>> results = evaluate_op(*op, live);
    if (!results && !first_problem) first_problem = in_op(op->name(), op->result()->name, results.problem());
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

Tensor seeded_input(const TensorType& type, uint32_t seed) {
  uint32_t state = seed * 747796405U + 2891336453U;
  const auto random = [&] {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return state / 0x1p32;
  };
  const Shape image = with_leading_ones(type.shape, 2);
  const int64_t width = image.back();
  const double across = 0.1 + 0.3 * random();
  const double down = 0.1 + 0.3 * random();
  Tensor tensor(type);
  for (int64_t next = 0, row = 0, size = tensor.size(); next < size; ++row) {
    const double height = std::sin(static_cast<double>(row) * down + 1);
    for (int64_t column = 0; column < width; ++column) {
      const double value = 0.7 * (height * std::cos(static_cast<double>(column) * across)) + 0.6 * (random() - 0.5);
      tensor.set(next++, is_float(type.dtype) ? value : std::floor(2 * random()));
    }
  }
  return tensor;
}

double relative_difference(const Tensor& expected, const Tensor& actual) {
  if (expected.size() != actual.size()) return INFINITY;
  double worst = 0;
  double largest = 0;
  for (int64_t i = 0, size = expected.size(); i < size; ++i) {
    const double want = expected.at(i);
    const double got = actual.at(i);
    if (std::isfinite(want) != std::isfinite(got)) return INFINITY;
    if (!std::isfinite(want)) continue;
    worst = std::max(worst, std::abs(want - got));
    largest = std::max(largest, std::abs(want));
  }
  return worst / (largest == 0 ? 1 : largest);
}

}  // namespace pdopt
