// scale(weight)  ->  weight
//
// An op whose inputs are all known is computed now, unless storing its results would take noticeably more than the
// weights that it frees.
#include <algorithm>

#include "base/limits.h"
#include "ops/effort.h"
#include "ops/inference.h"
#include "passes/passes.h"

namespace pdopt {
namespace {

constexpr int64_t kUnnoticedBytes = 4096;

bool is_known_input(const Op& op, const Operand& operand) {
  if (reads_only_shape(op, operand.slot)) return is_static(operand.value->shape());
  return operand.value->is_weight() || known_values(operand.value);
}

bool grows_model(const Op& op) {
  int64_t stored = 0;
  int64_t freed = 0;
  for (const Value* result : op.results) stored += result->uses.empty() ? 0 : byte_size(result->type);
  for (const Operand& operand : op.inputs) {
    const auto is_own_use = [&](const Use& use) { return use.op == &op; };
    if (operand.value->is_weight() && std::ranges::all_of(operand.value->uses, is_own_use)) {
      freed += byte_size(operand.value->type);
    }
  }
  return stored > limits::kFoldedConstantBytes || stored > freed + kUnnoticedBytes;
}

bool fold(Rewriter& rewriter, Op& op, bool may_grow) {
  const auto is_fixed = [](const Value* result) { return is_static(result->shape()); };
  if (!std::ranges::all_of(op.results, is_fixed)) return false;
  // Inference may know a result even though it does not know the inputs, as with one size of a dynamic shape.
  if (op.results.size() == 1 && op.result()->inferred_values) {
    if (const std::optional<Tensor> known = known_values(op.result())) {
      return rewriter.may_change_weights() && rewriter.replace(op, rewriter.weight(*known));
    }
  }
  if (!std::ranges::all_of(op.inputs, [&](const Operand& operand) { return is_known_input(op, operand); }))
    return false;
  const bool too_large = may_grow ? byte_size(op.result()->type) > limits::kFoldedConstantBytes : grows_model(op);
  if (too_large || evaluation_steps(op) > limits::kUnaskedSteps || !rewriter.may_change_weights()) return false;

  std::vector<std::optional<Tensor>> tensors;
  for (const Operand& operand : op.inputs) tensors.push_back(known_values(operand.value));
  std::vector<const Tensor*> inputs;
  for (const std::optional<Tensor>& tensor : tensors) inputs.push_back(tensor ? &*tensor : nullptr);
  const Result<std::vector<Tensor>> results = run_op(op, inputs);
  if (!results) return false;
  Values weights;
  for (const Tensor& result : *results) weights.push_back(rewriter.weight(result));
  return rewriter.replace(op, weights);
}

}  // namespace

bool fold_constants(Rewriter& rewriter, Op& op) { return fold(rewriter, op, false); }
bool fold_constants_at_any_size(Rewriter& rewriter, Op& op) { return fold(rewriter, op, true); }

}  // namespace pdopt
