#include "passes/matching.h"

#include <algorithm>
#include <cmath>

#include "ops/inference.h"

namespace pdopt {
namespace {

Op* if_plain(Op* op) { return op->def && op->unknown_attrs.empty() && !has_attribute_operands(*op) ? op : nullptr; }

std::optional<ChannelAffine> batch_norm_affine(const Op& op) {
  ChannelAffine affine{op.input(), 1};
  const auto is_parameter = [](const Operand& operand) { return operand.slot == "X" || operand.value->is_weight(); };
  if (!std::ranges::all_of(op.inputs, is_parameter)) return std::nullopt;
  const auto is_read = [](const Operand& operand) { return operand.slot == "X" || operand.value->data; };
  if (!std::ranges::all_of(op.inputs, is_read)) return affine;
  const auto of = [&](SlotName slot) -> const Tensor& { return *op.input(slot)->data; };
  const auto& [scale, variance, bias, mean] = std::tie(of("Scale"), of("Variance"), of("Bias"), of("Mean"));
  const double epsilon = op.attrs[attr::epsilon];
  affine.reserve(scale.size());
  for (int64_t channel = 0, count = scale.size(); channel < count; ++channel) {
    const double factor = scale.at(channel) / std::sqrt(variance.at(channel) + epsilon);
    affine.add({factor, bias.at(channel) - mean.at(channel) * factor});
  }
  return affine;
}

std::optional<ChannelAffine> arithmetic_affine(const Op& op) {
  const bool weight_first = op.input("X")->is_weight();
  const Value* weight = op.input(weight_first ? SlotName("X") : "Y");
  ChannelAffine affine{op.input(weight_first ? SlotName("Y") : "X")};
  if (!weight->is_weight() || affine.input->shape() != op.result()->shape() ||
      (weight_first && op.type == ops::elementwise_div)) {
    return std::nullopt;
  }
  const Shape shape = with_leading_ones(weight->shape(), affine.input->rank());
  for (int64_t axis = 0; axis < rank(shape); ++axis) {
    if (shape[axis] == 1) continue;
    if (affine.axis) return std::nullopt;
    affine.axis = axis;
  }
  if (!weight->data) return affine;
  affine.reserve(weight->data->size());
  for (int64_t channel = 0, count = weight->data->size(); channel < count; ++channel) {
    affine.add(affine_of(op.type, weight->data->at(channel), weight_first));
  }
  return affine;
}

}  // namespace

Op* producer_of(const Value* value, OpTypes types) {
  return value->producer && std::ranges::count(types, value->producer->type) > 0 ? if_plain(value->producer) : nullptr;
}

Op* producer_of(const Value* value, Trait traits) {
  return has_trait(value->producer, traits) ? if_plain(value->producer) : nullptr;
}

std::optional<double> uniform_value(const Value* value) {
  if (value->data) return value->data->uniform_value();
  const Op* fill = producer_of(value, Trait::kFills);
  if (fill) return Tensor::filled({value->dtype(), {}}, fill->attrs[attr::value]).at(0);
  const std::optional<Tensor> known = known_values(value);
  return known ? known->uniform_value() : std::nullopt;
}

Affine affine_of(const Op& scale) {
  const double factor = scale.attrs[attr::scale];
  const double bias = scale.attrs[attr::bias];
  return {factor, scale.attrs[attr::bias_after_scale] ? bias : bias * factor};
}

Scaled through_scale(Value* value) {
  const Op* scale = producer_of(value, ops::scale);
  return scale ? Scaled{scale->input(), affine_of(*scale)} : Scaled{value, {}};
}

Affine affine_of(OpType type, double number, bool number_first) {
  if (type == ops::elementwise_add) return {1, number};
  if (type == ops::elementwise_sub) return number_first ? Affine{-1, number} : Affine{1, -number};
  return {type == ops::elementwise_mul ? number : 1 / number, 0};
}

void ChannelAffine::reserve(size_t channels) {
  factors.reserve(channels);
  biases.reserve(channels);
}

void ChannelAffine::add(Affine channel) {
  factors.push_back(channel.factor);
  biases.push_back(channel.bias);
}

bool ChannelAffine::scales() const {
  return std::ranges::any_of(factors, [](double each) { return each != 1; });
}

bool ChannelAffine::shifts() const {
  return std::ranges::any_of(biases, [](double each) { return each != 0; });
}

std::optional<ChannelAffine> as_channel_affine(const Op& op) {
  if (!op.def || !op.unknown_attrs.empty() || op.result()->dtype() != DType::kFloat32) return std::nullopt;
  std::optional<ChannelAffine> affine;
  if (op.type == ops::scale && !has_attribute_operands(op)) {
    affine = ChannelAffine{op.input(), std::nullopt, {affine_of(op).factor}, {affine_of(op).bias}};
  } else if (op.type == ops::batch_norm) {
    affine = batch_norm_affine(op);
  } else if (is_basic_arithmetic(op)) {
    affine = arithmetic_affine(op);
  }
  // Past this, a product with a weight could overflow where the original did not.
  const auto is_moderate = [](double number) { return std::abs(number) < 1e20; };
  if (!affine || affine->input->dtype() != DType::kFloat32 || element_count(op.result()->shape()) == 0 ||
      !std::ranges::all_of(affine->factors, is_moderate) || !std::ranges::all_of(affine->biases, is_moderate)) {
    return std::nullopt;
  }
  return affine;
}

}  // namespace pdopt
