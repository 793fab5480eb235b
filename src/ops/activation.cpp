// Ops that turn each value of X into one value.
#include <algorithm>

#include <cmath>
#include <limits>
#include <numbers>

#include "ops/pointwise.h"
#include "ops/vectorized/activations.h"

namespace pdopt {
namespace {

using P = const Parameters<>&;
using Formula = double (*)(double x, P parameters);

OpDef& add(OpTable& table, OpType type, Kernel kernel, Attributes attrs = {}, Trait more = Trait::kNone) {
  return table.define(type, kActivation | more, "X", std::move(attrs), same_as_input, kernel);
}

template <Formula formula>
OpDef& add(OpTable& table, OpType type, Attributes attrs = {}, Trait more = Trait::kNone) {
  return add(table, type, apply_formula<formula>, std::move(attrs), more);
}

double soft_plus(double x, double beta, double threshold) {
  return x * beta > threshold ? x : std::log1p(std::exp(x * beta)) / beta;
}

double gelu(double x, P p) {
  const bool approximate = p[0] != 0;
  if (!approximate) return 0.5 * x * (1 + std::erf(x / std::numbers::sqrt2));
  return 0.5 * x * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
}

// Paddle converts the scale and the bias to the tensor's type first, so integers stay exact.
Status scale(const Call& call, std::span<Tensor> results) {
  const Tensor& x = call.tensor();
  if (is_float(x.dtype())) return kernels::scale_reals(call, results);
  const auto factor = static_cast<uint64_t>(to_int(call.attrs[attr::scale]));
  const auto bias = static_cast<uint64_t>(to_int(call.attrs[attr::bias]));
  const uint64_t offset = call.attrs[attr::bias_after_scale] ? bias : bias * factor;
  for (int64_t i = 0; i < x.size(); ++i) {
    results[0].set_int(i, static_cast<int64_t>(static_cast<uint64_t>(x.int_at(i)) * factor + offset));
  }
  return kOk;
}

Result<Types> test_rule(const Call& call) { return Types{{DType::kBool, call.shape()}}; }

Result<Types> cast_rule(const Call& call) {
  return Types{{TRY(checked_dtype(call.attrs[attr::out_dtype])), call.shape()}};
}

Status cast(const Call& call, std::span<Tensor> results) {
  results[0] = call.tensor().cast(results[0].dtype());
  return kOk;
}

}  // namespace

void add_activation_ops(OpTable& table) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  add<[](double x, P) { return std::abs(x); }>(table, ops::abs);
  add<[](double x, P) { return std::acos(x); }>(table, ops::acos);
  add<[](double x, P) { return std::acosh(x); }>(table, ops::acosh);
  add<[](double x, P) { return std::asin(x); }>(table, ops::asin);
  add<[](double x, P) { return std::asinh(x); }>(table, ops::asinh);
  add<[](double x, P) { return std::atan(x); }>(table, ops::atan);
  add<[](double x, P) { return std::atanh(x); }>(table, ops::atanh);
  add<[](double x, P) { return std::ceil(x); }>(table, ops::ceil, {}, Trait::kJumps);
  add(table, ops::clip, kernels::clip, {{attr::min, -kLargest}, {attr::max, kLargest}})
      .with_operands({{"Min", attr::min}, {"Max", attr::max}});
  add<[](double x, P) { return std::cos(x); }>(table, ops::cos);
  add<[](double x, P) { return std::cosh(x); }>(table, ops::cosh);
  add<[](double x, P p) { return x > 0 ? x : p[0] * std::expm1(x); }>(table, ops::elu, {{attr::alpha, 1.0}});
  add<[](double x, P) { return std::erf(x); }>(table, ops::erf);
  add<[](double x, P) { return std::exp(x); }>(table, ops::exp);
  add<[](double x, P) { return std::floor(x); }>(table, ops::floor, {}, Trait::kJumps);
  add<gelu>(table, ops::gelu, {{attr::approximate, false}});
  add(table, ops::hard_sigmoid, kernels::hard_sigmoid, {{attr::slope, 0.2}, {attr::offset, 0.5}});
  add(table, ops::hard_swish, kernels::hard_swish, {{attr::offset, 3.0}, {attr::threshold, 6.0}, {attr::scale, 6.0}});
  add(table, ops::leaky_relu, kernels::leaky_relu, {{attr::alpha, 0.02}});
  add<[](double x, P) { return std::log(x); }>(table, ops::log);

  add<[](double x, P p) { return x * std::tanh(soft_plus(x, 1, p[0])); }>(table, ops::mish, {{attr::threshold, 20.0}});
  add<[](double x, P p) { return std::pow(x, p[0]); }>(table, ops::pow, {{attr::factor, 1.0}})
      .with_operands({{"FactorTensor", attr::factor}});
  add<[](double x, P) { return 1 / x; }>(table, ops::reciprocal);
  add(table, ops::relu, kernels::relu);
  add(table, ops::relu6, kernels::relu6, {{attr::threshold, 6.0}});
  add<[](double x, P p) { return p[0] != 0 ? std::nearbyint(x) : std::round(x); }>(
      table, ops::round, {{attr::to_even, false}}, Trait::kJumps);
  add<[](double x, P) { return 1 / std::sqrt(x); }>(table, ops::rsqrt);
  add<[](double x, P p) { return p[0] * (x > 0 ? x : p[1] * std::expm1(x)); }>(
      table, ops::selu, {{attr::scale, 1.0507009873554805}, {attr::alpha, 1.6732632423543772}});
  add(table, ops::sigmoid, kernels::sigmoid);
  add<[](double x, P) { return x == 0 ? 0 : std::copysign(1.0, x); }>(table, ops::sign, {}, Trait::kJumps);
  add<[](double x, P) { return std::sin(x); }>(table, ops::sin);
  add<[](double x, P) { return std::sinh(x); }>(table, ops::sinh);
  add<[](double x, P p) { return soft_plus(x, p[0], p[1]); }>(table, ops::softplus,
                                                              {{attr::beta, 1.0}, {attr::threshold, 20.0}});
  add<[](double x, P) { return x / (1 + std::abs(x)); }>(table, ops::softsign);
  add<[](double x, P) { return std::sqrt(x); }>(table, ops::sqrt);
  add<[](double x, P) { return x * x; }>(table, ops::square);
  add(table, ops::swish, kernels::sigmoid, {{attr::beta, 1.0}});
  add<[](double x, P) { return std::tan(x); }>(table, ops::tan);
  add<[](double x, P) { return std::tanh(x); }>(table, ops::tanh);
  add<[](double x, P) { return std::trunc(x); }>(table, ops::trunc, {}, Trait::kJumps);

  table.define(ops::isinf_v2, kActivation | Trait::kJumps, "X", {}, test_rule,
               apply_formula<[](double x, P) { return std::isinf(x) ? 1.0 : 0.0; }>);
  table.define(ops::isnan_v2, kActivation | Trait::kJumps, "X", {}, test_rule,
               apply_formula<[](double x, P) { return std::isnan(x) ? 1.0 : 0.0; }>);
  table.define(ops::logical_not, kActivation | Trait::kJumps, "X", {}, test_rule,
               apply_formula<[](double x, P) { return x == 0 ? 1.0 : 0.0; }>);
  table
      .define(ops::scale, kActivation | Trait::kKeepsSizes, "X",
              {{attr::scale, 1.0}, {attr::bias, 0.0}, {attr::bias_after_scale, true}}, same_as_input, scale)
      .with_operands({{"ScaleTensor", attr::scale}});
  table.define(ops::cast, kActivation | Trait::kIdleIfSameType, "X", {{attr::out_dtype, 5}}, cast_rule, cast)
      .ignoring("in_dtype");
}

}  // namespace pdopt
