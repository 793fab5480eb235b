#include "paddlejs/faults/value_faults.h"

#include <algorithm>
#include <cmath>

#include "base/half.h"
#include "ops/evaluator.h"
#include "ops/family.h"
#include "ops/geometry.h"
#include "ops/vectorized/runs.h"
#include "passes/matching.h"

namespace pdopt::paddlejs {
namespace {

struct Bounds {
  double low = -INFINITY;
  double high = INFINITY;
};

// What a few ops before it say of a value's range.
Bounds bounds_of(const Value* value, int depth = 6) {
  if (value->data && value->data->size() > 0) {
    const Tensor floats = value->data->cast(DType::kFloat32);
    return {std::ranges::min(floats.floats()), std::ranges::max(floats.floats())};
  }
  const Op* op = value->producer;
  if (!op || !op->def || depth == 0 || has_attribute_operands(*op)) return {};
  if (op->type == ops::fill_constant) return {op->attrs[attr::value], op->attrs[attr::value]};
  if (op->is(ops::sigmoid, ops::hard_sigmoid, ops::softmax)) return {0, 1};
  if (op->type == ops::tanh) return {-1, 1};
  if (op->type == ops::relu6) return {std::min(op->attrs[attr::threshold], 0.0), op->attrs[attr::threshold]};
  if (op->type == ops::clip) return {std::min(op->attrs[attr::min], op->attrs[attr::max]), op->attrs[attr::max]};
  if (op->is(ops::relu, ops::exp, ops::abs, ops::sqrt, ops::square) ||
      (op->type == ops::leaky_relu && op->attrs[attr::alpha] <= 0))
    return {0, INFINITY};
  const bool keeps_range = has_trait(op, Trait::kReshapes) ||
                           (has_trait(op, Trait::kMoves) && op->inputs.size() == 1) ||
                           op->is(ops::nearest_interp_v2, ops::expand_v2);
  if (!keeps_range && !op->is(ops::scale, ops::pow)) return {};
  const Bounds before = bounds_of(op->input(), depth - 1);
  if (keeps_range) return before;
  if (op->type == ops::pow) return before.low >= 0 ? Bounds{0, INFINITY} : Bounds{};
  const auto [factor, bias] = affine_of(*op);
  if (factor == 0) return {bias, bias};
  const auto [low, high] = std::minmax({before.low * factor + bias, before.high * factor + bias});
  return {low, high};
}

const Value* before_reshapes(const Value* value) {
  while (has_trait(value->producer, Trait::kReshapes)) value = value->producer->input();
  return value;
}

// x - max(x), as lower_softmax leaves it.
bool is_shifted_by_largest(const Value* logits, int64_t axis) {
  const Op* shift = producer_of(logits, ops::elementwise_sub);
  if (!shift || with_leading_ones(shift->input("Y")->shape(), logits->rank()) != with_dim(logits->shape(), axis, 1))
    return false;
  const Op* largest = producer_of(before_reshapes(shift->input("Y")), {ops::pool2d, ops::reduce_max});
  return largest && before_reshapes(largest->input()) == before_reshapes(shift->input("X")) &&
         (largest->type == ops::reduce_max || (largest->attrs[attr::pooling_type] == "max" &&
                                               element_count(largest->attrs[attr::ksize]) == logits->shape()[axis]));
}

bool is_whole(double number) { return number == std::trunc(number); }

// Whether the runtime's shader fails on these values of the op's X.
bool is_upset_by(const Op& op, const Tensor& x) {
  constexpr double kLargestExponent = 88.7;
  const Tensor floats = x.cast(DType::kFloat32);
  const std::span<const float> values = floats.floats();
  if (values.empty()) return false;
  if (op.type == ops::tanh) return 2 * std::ranges::max(values) > kLargestExponent;
  if (op.type != ops::softmax) return std::ranges::min(values) < 0;
  const AroundAxis around(x.shape(), from_front(op.attrs[attr::axis], rank(x.shape())));
  for (int64_t line = 0; line < around.outer * around.inner; ++line) {
    const int64_t start = line / around.inner * around.size * around.inner + line % around.inner;
    float sum = 0;
    for (int64_t i = 0; i < around.size; ++i) sum += std::exp(values[start + i * around.inner]);
    if (!std::isnormal(sum)) return true;
  }
  return false;
}

std::string_view weakness_of(const Op& op) {
  if (op.type == ops::softmax) return "the runtime's softmax is NaN when a logit is above 88, or all are below -87";
  return op.type == ops::tanh ? "the runtime's tanh is NaN above 44"
                              : "the runtime's pow is undefined for a negative base";
}

}  // namespace

bool is_safe_for_all_values(const Op& op) {
  // The exponential of this still fits a half float.
  constexpr double kSafeExponent = 10;
  if (!op.def || !op.is(ops::softmax, ops::tanh, ops::pow, ops::elementwise_pow)) return true;
  const auto [low, high] = bounds_of(op.input());
  if (op.type == ops::tanh) return 2 * high <= kSafeExponent;
  if (op.type == ops::softmax) {
    return (low >= -kSafeExponent && high <= kSafeExponent) ||
           is_shifted_by_largest(op.input(), from_front(op.attrs[attr::axis], op.input()->rank()));
  }
  // A fractional power of a negative number is no number in Paddle either.
  if (op.type == ops::pow) return low >= 0 || !is_whole(op.attrs[attr::factor]);
  const std::optional<Tensor>& exponents = op.input("Y")->data;
  return low >= 0 || (exponents && std::ranges::none_of(exponents->cast(DType::kFloat32).floats(), is_whole));
}

Diagnostics find_value_faults(const Graph& graph, const std::vector<Tensor>* inputs) {
  Diagnostics faults;
  std::map<const Op*, size_t> fault_of;
  for (const Op* op : graph.sorted_ops()) {
    if (is_safe_for_all_values(*op)) continue;
    fault_of[op] = faults.size();
    faults.push_back(in_op(op->name(), op->result()->name, warning("runtime-fragile", weakness_of(*op))));
  }
  if (faults.empty() || !inputs) return faults;
  const auto watch = [&](const Value& value, const Tensor& tensor) {
    for (const Use& use : value.uses) {
      if (!fault_of.contains(use.op) || use.op->input() != &value || !is_upset_by(*use.op, tensor)) continue;
      Diagnostic& fault = faults[fault_of[use.op]];
      if (std::exchange(fault.severity, Severity::kError) != Severity::kError)
        fault.message += ", and the test input causes that";
      fault.id = "runtime-wrong";
    }
  };
  for (size_t i = 0; i < inputs->size(); ++i) watch(*graph.inputs()[i], (*inputs)[i]);
  // What cannot be evaluated stays a warning.
  [[maybe_unused]] const Result<std::vector<Tensor>> outputs = evaluate(graph, *inputs, watch);
  return faults;
}

bool makes_fractions(const Op& op) {
  return op.is(ops::elementwise_div, ops::reduce_mean, ops::elementwise_pow, ops::pow, ops::sqrt,
               ops::bilinear_interp_v2, ops::pool2d);
}

Diagnostics find_integer_faults(const Graph& graph) {
  Diagnostics faults;
  for (const Op* op : graph.sorted_ops()) {
    if (!op->def || is_float(op->result()->dtype())) continue;
    const bool has_fraction =
        op->is(ops::scale) && !(is_whole(op->attrs[attr::scale]) && is_whole(op->attrs[attr::bias]));
    if (!has_fraction && !makes_fractions(*op)) continue;
    faults.push_back(
        in_op(op->name(), op->result()->name,
              error("runtime-wrong", "on integers Paddle cuts off fractions, and the runtime keeps them")));
  }
  return faults;
}

Diagnostics find_half_float_overflow(const Document& document) {
  Names names;
  for (const Var& var : document.vars()) {
    if (var.data && has_magnitude_above(var.data->floats(), kLargestHalf)) names.push_back(var.name);
  }
  if (names.empty()) return {};
  return {about_tensor(
      names[0],
      warning("half-float-overflow",
              cat(quoted(names[0]), names.size() > 1 ? cat(" and ", names.size() - 1, " other weights have") : " has",
                  " values above 65504, which overflow on devices that compute in half floats"),
              "Test on such a device, and do not set webgl_force_half_float_texture."))};
}

}  // namespace pdopt::paddlejs
