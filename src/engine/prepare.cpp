#include "engine/prepare.h"

#include <algorithm>

#include "base/limits.h"
#include "passes/matching.h"
#include "passes/phase.h"

namespace pdopt::engine {
namespace {

// from_int8(to_int8(x, step), step)  ->  clip(round(x / step), -128, 127) * step
//
// In floats throughout, so that it can run at the end of the layer before it.
bool quantize_in_floats(Rewriter& rewriter, Op& op) {
  const Op* before = op.is(ops::from_int8) ? producer_of(op.input(), ops::to_int8) : nullptr;
  if (!before || before->input()->dtype() != DType::kFloat32) return false;
  const auto is_number = [](const Value* step) {
    return step->dtype() == DType::kFloat32 && element_count(step->shape()) == 1;
  };
  if (!is_number(before->input("Step")) || !is_number(op.input("Step"))) return false;
  Value* steps = rewriter.quotient(before->input(), rewriter.reshape(before->input("Step"), {}));
  steps = rewriter.apply(ops::round, steps, {{attr::to_even, true}});
  steps = rewriter.apply(ops::clip, steps, {{attr::min, -128.0}, {attr::max, 127.0}});
  return rewriter.replace(op, rewriter.product(steps, rewriter.reshape(op.input("Step"), {})));
}

// layer(x, from_int8(codes, first scales) * second scales), where the reader has marked from_int8.
std::optional<Int8Weight> int8_weight_of(const Op& layer) {
  const Op* product = can_be_packed(layer) ? layer.input(weight_slot(layer))->producer : nullptr;
  const Op* widening = product && product->is(ops::elementwise_mul) ? product->input()->producer : nullptr;
  if (!widening || !widening->unknown_attrs.find(kMayStayInt8) || !pays_for_int8(layer)) return std::nullopt;
  return Int8Weight{*widening->input()->data, *widening->input("Step")->data, *product->input("Y")->data};
}

Int8Weights take_int8_weights(Graph& graph) {
  Int8Weights weights;
  const std::vector<Op*> ops = graph.sorted_ops();
  for (Op* layer : ops) {
    const std::optional<Int8Weight> weight = int8_weight_of(*layer);
    if (!weight) continue;
    const auto operand = std::ranges::find(layer->inputs, weight_slot(*layer), &Operand::slot);
    Value* stand_in = graph.add_weight(Tensor());
    stand_in->type = operand->value->type;
    weights[stand_in] = *weight;
    graph.set_operand(layer, operand - layer->inputs.begin(), stand_in);
  }
  for (Op* op : ops) op->unknown_attrs.erase(kMayStayInt8);
  graph.erase_unused_ops();
  return weights;
}

// A layer's weight may be a stand-in by then, and one that reads only constants would not be worth the trouble.
bool widen(Rewriter& rewriter, Op& op) {
  return !has_trait(&op, Trait::kLayer) && fold_constants_at_any_size(rewriter, op);
}

}  // namespace

bool can_be_packed(const Op& op) {
  if (!has_trait(&op, Trait::kLayer)) return false;
  const Value* weight = op.input(weight_slot(op));
  const Value* bias = op.input("Bias");
  const auto is_float32 = [](const Operand& operand) { return operand.value->dtype() == DType::kFloat32; };
  return std::ranges::all_of(op.inputs, is_float32) && (!bias || bias->data) && element_count(weight->shape()) > 0 &&
         (has_trait(&op, Trait::kConvolves) || weight->rank() == 2);
}

Int8Weights prepare(Graph& graph) {
  // Weights that are stored in fewer bits are widened here, however much they grow.
  static constexpr Pass kWidening[] = {{"fold-constants", "", widen}};
  static constexpr Pass kQuantizing[] = {{"quantize-in-floats", "", quantize_in_floats}};
  PassContext context{.op_budget = graph.op_id_limit() + size_t{limits::kAddedOps}};
  Rewriter(graph, context).sweep(kWidening);
  simplify(graph, context);
  Rewriter(graph, context).sweep(kQuantizing);
  Int8Weights weights = take_int8_weights(graph);
  Rewriter(graph, context).sweep(kWidening);
  return weights;
}

}  // namespace pdopt::engine
