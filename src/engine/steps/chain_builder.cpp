#include "engine/steps/chain_builder.h"

#include <algorithm>
#include <cmath>

#include "ops/inference.h"

namespace pdopt::engine {

using kernels::Formula;

kernels::Chain PlacedChain::bind(const Frame& frame) {
  auto operand = operands.begin();
  for (kernels::Link& link : links) {
    if (kernels::takes_operand(link.formula)) link.operand.data = reinterpret_cast<const float*>(frame[*operand++]);
  }
  return links;
}

kernels::Finish PlacedChain::finish(const Frame& frame, const Tensor& bias) {
  const kernels::Chain chain = bind(frame);
  if (chain.empty() || chain[0].formula != Formula::kIdentity || chain[0].scales())
    return {bias.floats().data(), {}, chain};
  return {bias.floats().data(), chain[0].bounds, chain.subspan(1)};
}

bool ChainBuilder::add_formula(Formula formula, double first, double second) {
  links_.push_back({formula, {static_cast<float>(first), static_cast<float>(second)}});
  return true;
}

// A factor never joins a bias that came before it, as their product could cancel digits that the sum would have kept.
bool ChainBuilder::add_affine(double factor, double bias) {
  if (factor == 1 && bias == 0) return true;
  if (links_.empty() || links_.back().bias != 0 || links_.back().bounds != kernels::Bounds{} ||
      (links_.back().factor != 1 && !std::isnormal(static_cast<float>(links_.back().factor * factor)))) {
    add_formula(Formula::kIdentity);
  }
  links_.back().factor = static_cast<float>(links_.back().factor * factor);
  if (bias != 0) links_.back().bias = static_cast<float>(bias);
  return true;
}

bool ChainBuilder::add_bounds(double low, double high) {
  if (links_.empty() || links_.back().bounds != kernels::Bounds{}) add_formula(Formula::kIdentity);
  links_.back().bounds = {static_cast<float>(low), static_cast<float>(high)};
  return true;
}

bool ChainBuilder::add_power(double exponent) {
  return exponent == 2 ? add_formula(Formula::kSquare) : exponent == 0.5 && add_formula(Formula::kSqrt);
}

bool ChainBuilder::add_pointwise(OpType type, const Attributes& attrs) {
  constexpr std::pair<OpType, Formula> kPlainFormulas[] = {
      {ops::abs, Formula::kAbs},       {ops::erf, Formula::kErf},         {ops::exp, Formula::kExp},
      {ops::floor, Formula::kFloor},   {ops::sigmoid, Formula::kSigmoid}, {ops::sqrt, Formula::kSqrt},
      {ops::square, Formula::kSquare}, {ops::tanh, Formula::kTanh},       {ops::reciprocal, Formula::kReciprocal}};
  for (const auto& [plain, formula] : kPlainFormulas) {
    if (type == plain) return add_formula(formula);
  }
  switch (type) {
    case ops::clip:
      return add_bounds(attrs[attr::min], attrs[attr::max]);
    case ops::gelu:
      return add_formula(attrs[attr::approximate] ? Formula::kGeluByTanh : Formula::kGelu);
    case ops::hard_sigmoid:
      return add_affine(attrs[attr::slope], attrs[attr::offset]) && add_bounds(0, 1);
    case ops::hard_swish:
      return add_formula(Formula::kHardSwish, attrs[attr::offset], attrs[attr::threshold]) &&
             add_affine(1 / attrs[attr::scale], 0);
    case ops::leaky_relu:
      return add_formula(Formula::kLeaky, attrs[attr::alpha]);
    case ops::mish:  // From such a threshold on, a float cannot tell whether it is there.
      return attrs[attr::threshold] >= 10 && add_formula(Formula::kMish);
    case ops::pow:
      return add_power(attrs[attr::factor]);
    case ops::relu:
      return add_bounds(0, INFINITY);
    case ops::relu6:
      return add_bounds(0, attrs[attr::threshold]);
    case ops::round:
      return attrs[attr::to_even] && add_formula(Formula::kRoundToEven);
    case ops::rsqrt:
      return add_formula(Formula::kSqrt) && add_formula(Formula::kReciprocal);
    case ops::scale:
      if (attrs[attr::bias_after_scale]) return add_affine(attrs[attr::scale], attrs[attr::bias]);
      return add_affine(1, attrs[attr::bias]) && add_affine(attrs[attr::scale], 0);
    case ops::swish:
      return add_formula(Formula::kSwish, attrs[attr::beta]);
    default:
      return false;
  }
}

bool ChainBuilder::add(Formula formula, const View& operand) {
  const View spread = broadcast(operand, shape_);
  if (layout_) {
    const std::optional<View> matrix = as_matrix(spread, *layout_);
    if (!matrix || (matrix->strides[1] != 0 && matrix->strides[1] != 1)) return false;
  }
  operands_.push_back(spread);
  return add_formula(formula);
}

bool ChainBuilder::add_binary(const Node& node, const Value* x) {
  const Op& op = node.op;
  const bool is_first = op.input("X") == x;
  const Value* other = op.input(is_first ? SlotName("Y") : "X");
  if (other == x && op.is(ops::elementwise_mul)) return add_formula(Formula::kSquare);
  if (!planner_.has_view(other) || planner_.type(other).dtype != DType::kFloat32) return false;
  if (const Tensor* number = planner_.constant(other); number && number->size() == 1) {
    if (op.is(ops::elementwise_add)) return add_affine(1, number->at(0));
    if (op.is(ops::elementwise_mul)) return add_affine(number->at(0), 0);
    if (op.is(ops::elementwise_pow)) return is_first && add_power(number->at(0));
  }
  const auto link = [&](Formula formula) { return add(formula, planner_.view(other)); };
  switch (op.type) {
    case ops::elementwise_add:
      return link(Formula::kAdd);
    case ops::elementwise_sub:
      return link(is_first ? Formula::kSubtract : Formula::kSubtractFrom);
    case ops::elementwise_mul:
      return link(Formula::kMultiply);
    case ops::elementwise_div:
      return link(is_first ? Formula::kDivide : Formula::kDivideInto);
    // Of a number and a NaN, these give the first, so their operands cannot change places.
    case ops::elementwise_max:
      return is_first && link(Formula::kLarger);
    case ops::elementwise_min:
      return is_first && link(Formula::kSmaller);
    case ops::prelu:
      return is_first && link(Formula::kPrelu);
    default:
      return false;
  }
}

bool ChainBuilder::add_batch_norm(const Node& node) {
  const Call call = node.call();
  const TensorType type{DType::kFloat32, with_dim(Shape(shape_.size() - 1, 1), 0, shape_[1])};
  Tensor factors(type);
  for (int64_t i = 0; i < shape_[1]; ++i)
    factors.set(i, call.tensor("Scale").at(i) / std::sqrt(call.tensor("Variance").at(i) + call.attrs[attr::epsilon]));
  const auto by_channel = [&](const Tensor& values) {
    return planner_.view_of(values.cast(DType::kFloat32).reshaped(type.shape));
  };
  // All three are laid out alike, so either all fit or none does.
  return add(Formula::kSubtract, by_channel(call.tensor("Mean"))) && add(Formula::kMultiply, by_channel(factors)) &&
         add(Formula::kAdd, by_channel(call.tensor("Bias")));
}

bool ChainBuilder::add(const Node& node, const Value* x) {
  const Op& op = node.op;
  if (planner_.type(x).dtype != DType::kFloat32 || planner_.type(op.result()) != TensorType{DType::kFloat32, shape_})
    return false;
  if (has_trait(&op, Trait::kBroadcasts)) return op.inputs.size() == 2 && add_binary(node, x);
  const auto is_settled = [](const Call::Argument& each) { return each.slot == "X" || each.tensor; };
  if (op.input() != x || !std::ranges::all_of(node.arguments, is_settled)) return false;
  return op.is(ops::batch_norm) ? add_batch_norm(node) : add_pointwise(op.type, node.attrs());
}

const Value* ChainBuilder::follow(const Value* value) {
  for (Node* reader = planner_.sole_reader(value); reader && add(*reader, value);
       reader = planner_.sole_reader(value)) {
    reader->is_done = true;
    value = reader->op.result();
  }
  return value;
}

PlacedChain ChainBuilder::place() {
  PlacedChain placed{links_};
  auto operand = operands_.begin();
  for (kernels::Link& link : placed.links) {
    if (!kernels::takes_operand(link.formula)) continue;
    const View matrix = *as_matrix(*operand++, *layout_);
    link.operand.stride = matrix.shape()[0] > 1 ? to_index(matrix.strides[0]) : 0;
    link.operand_has_columns = matrix.strides[1] != 0 && (matrix.shape()[1] > 1 || link.operand.stride != 0);
    placed.operands.push_back(planner_.place(matrix));
  }
  return placed;
}

Ending plan_ending(Planner& planner, const Value* result, const Layout& layout, ChainBuilder begun) {
  const Value* last = begun.follow(result);
  return {begun.place(), planner.place_rows(planner.make(last, layout), layout)};
}

Ending plan_ending(Planner& planner, const Value* result, const Layout& layout) {
  return plan_ending(planner, result, layout, {planner, planner.shape(result), layout});
}

}  // namespace pdopt::engine
