// fill_any_like(x, 1.5)       ->  fill_constant(shape of x, 1.5)   if that shape is fixed
// x * fill(shape of x, 1.5)   ->  x * fill([], 1.5)                and so for every op that broadcasts
// reshape(fill(...))          ->  fill(...)                        and so for every op that keeps a tensor uniform
//
// fold-constants then stores the small fills. A large one stays an op, as it would grow the download.
#include <algorithm>
#include <cmath>

#include "ops/inference.h"
#include "passes/matching.h"
#include "passes/passes.h"

namespace pdopt {
namespace {

bool drop_model_tensor(Rewriter& rewriter, Op& op) {
  const Value* result = op.result();
  if ((op.type != ops::fill_any_like && op.type != ops::fill_constant_batch_size_like) || has_attribute_operands(op) ||
      !is_static(result->shape())) {
    return false;
  }
  return rewriter.replace(op, rewriter.full(result->shape(), op.attrs[attr::value], result->dtype()));
}

bool shrink_operand(Rewriter& rewriter, Op& op) {
  if (!has_trait(&op, Trait::kBroadcasts)) return false;
  for (const Operand& operand : op.inputs) {
    if (element_count(operand.value->shape()) == 1) continue;
    const std::optional<double> value = uniform_value(operand.value);
    const auto gives_shape = [&](const Operand& other) {
      return &other != &operand && other.value->shape() == op.result()->shape();
    };
    // A double does not hold every int64.
    if (!value || (!is_float(operand.value->dtype()) && std::abs(*value) > 0x1p53) ||
        std::ranges::none_of(op.inputs, gives_shape)) {
      continue;
    }
    OpSpec shrunk = op;
    shrunk.set_input(operand.slot, rewriter.full({}, *value, operand.value->dtype()));
    return rewriter.replace(op, std::move(shrunk));
  }
  return false;
}

// The same op on a single value tells what the result is filled with.
std::optional<double> uniform_result(const Op& op) {
  const auto is_fill = [](const Operand& operand) { return producer_of(operand.value, ops::fill_constant) != nullptr; };
  if (std::ranges::none_of(op.inputs, is_fill) || has_attribute_operands(op)) return std::nullopt;
  if (op.inputs.size() == 1 && (has_trait(&op, Trait::kReshapes | Trait::kMoves))) {
    return uniform_value(op.input());
  }
  if (!has_trait(&op, Trait::kPointwise) && !has_trait(&op, Trait::kBroadcasts)) return std::nullopt;
  std::vector<Tensor> scalars;
  for (const Operand& operand : op.inputs) {
    const std::optional<double> value = uniform_value(operand.value);
    if (!value) return std::nullopt;
    scalars.push_back(Tensor::filled({operand.value->dtype(), {}}, *value));
  }
  std::vector<const Tensor*> inputs;
  for (const Tensor& scalar : scalars) inputs.push_back(&scalar);
  const Result<std::vector<Tensor>> results = run_op(op, inputs);
  return results ? std::optional(results->front().at(0)) : std::nullopt;
}

bool absorb_into_fill(Rewriter& rewriter, Op& op) {
  const auto is_fixed = [](const Value* result) { return is_static(result->shape()); };
  const std::optional<double> value = uniform_result(op);
  if (!value || std::isnan(*value) || !std::ranges::all_of(op.results, is_fixed)) return false;
  if (!is_float(op.result()->dtype()) && std::abs(*value) > 0x1p53) return false;
  Values fills;
  for (const Value* result : op.results) fills.push_back(rewriter.full(result->shape(), *value, result->dtype()));
  return rewriter.replace(op, fills);
}

}  // namespace

bool simplify_fills(Rewriter& rewriter, Op& op) {
  return drop_model_tensor(rewriter, op) || absorb_into_fill(rewriter, op) || shrink_operand(rewriter, op);
}

}  // namespace pdopt
