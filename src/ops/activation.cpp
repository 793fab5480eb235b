// Ops that turn each value of X into one value.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "ops/family.h"

namespace pdopt {
namespace {

constexpr Trait kActivation = Trait::kPointwise | Trait::kFreeOfSizes;

// The op's attributes, in the order of their declaration.
using Parameters = std::array<double, 3>;
using Formula = double (*)(double x, const Parameters& p);

template <Formula formula>
Status apply(const Call& call, std::span<Tensor> results) {
  Parameters parameters{};
  size_t count = 0;
  for (const auto& [name, value] : call.attrs) parameters.at(count++) = call.attrs.get_or(name, 0.0);
  const Tensor& x = call.tensor();
  if (x.dtype() == DType::kFloat32 && results[0].dtype() == DType::kFloat32) {
    std::ranges::transform(x.floats(), results[0].mutable_floats().begin(),
                           [&](float value) { return static_cast<float>(formula(value, parameters)); });
  } else {
    for (int64_t i = 0; i < x.size(); ++i) results[0].set(i, formula(x.at(i), parameters));
  }
  return kOk;
}

template <Formula formula>
OpDef& add(OpTable& table, OpType type, Attributes attrs = {}, Trait more = Trait::kNone) {
  return table.define(type, kActivation | more, "X", std::move(attrs), same_as_input, apply<formula>);
}

double bounded(double x, double low, double high) { return std::min(std::max(x, low), high); }
double logistic(double x) { return 1 / (1 + std::exp(-x)); }
double soft_plus(double x, double beta, double threshold) {
  return x * beta > threshold ? x : std::log1p(std::exp(x * beta)) / beta;
}

double gelu(double x, const Parameters& p) {
  const bool approximate = p[0] != 0;
  if (!approximate) return 0.5 * x * (1 + std::erf(x / std::numbers::sqrt2));
  return 0.5 * x * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
}

// Paddle converts the scale and the bias to the tensor's type first, so integers stay exact.
Status scale(const Call& call, std::span<Tensor> results) {
  const Tensor& x = call.tensor();
  if (is_float(x.dtype())) {
    return apply<[](double value, const Parameters& p) {
      return p[2] != 0 ? value * p[0] + p[1] : (value + p[1]) * p[0];
    }>(call, results);
  }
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
  using P = const Parameters&;
  constexpr double kLargest = std::numeric_limits<float>::max();
  add<[](double x, P) { return std::abs(x); }>(table, ops::abs);
  add<[](double x, P) { return std::acos(x); }>(table, ops::acos);
  add<[](double x, P) { return std::acosh(x); }>(table, ops::acosh);
  add<[](double x, P) { return std::asin(x); }>(table, ops::asin);
  add<[](double x, P) { return std::asinh(x); }>(table, ops::asinh);
  add<[](double x, P) { return std::atan(x); }>(table, ops::atan);
  add<[](double x, P) { return std::atanh(x); }>(table, ops::atanh);
  add<[](double x, P) { return std::ceil(x); }>(table, ops::ceil, {}, Trait::kJumps);
  add<[](double x, P p) { return bounded(x, p[0], p[1]); }>(table, ops::clip,
                                                            {{attr::min, -kLargest}, {attr::max, kLargest}})
      .with_operands({{"Min", attr::min}, {"Max", attr::max}});
  add<[](double x, P) { return std::cos(x); }>(table, ops::cos);
  add<[](double x, P) { return std::cosh(x); }>(table, ops::cosh);
  add<[](double x, P p) { return x > 0 ? x : p[0] * std::expm1(x); }>(table, ops::elu, {{attr::alpha, 1.0}});
  add<[](double x, P) { return std::erf(x); }>(table, ops::erf);
  add<[](double x, P) { return std::exp(x); }>(table, ops::exp);
  add<[](double x, P) { return std::floor(x); }>(table, ops::floor, {}, Trait::kJumps);
  add<gelu>(table, ops::gelu, {{attr::approximate, false}});
  add<[](double x, P p) { return bounded(p[0] * x + p[1], 0, 1); }>(table, ops::hard_sigmoid,
                                                                    {{attr::slope, 0.2}, {attr::offset, 0.5}});
  add<[](double x, P p) { return x * bounded(x + p[0], 0, p[1]) / p[2]; }>(
      table, ops::hard_swish, {{attr::offset, 3.0}, {attr::threshold, 6.0}, {attr::scale, 6.0}});
  add<[](double x, P p) { return x < 0 ? x * p[0] : x; }>(table, ops::leaky_relu, {{attr::alpha, 0.02}});
  add<[](double x, P) { return std::log(x); }>(table, ops::log);

  add<[](double x, P p) { return x * std::tanh(soft_plus(x, 1, p[0])); }>(table, ops::mish, {{attr::threshold, 20.0}});
  add<[](double x, P p) { return std::pow(x, p[0]); }>(table, ops::pow, {{attr::factor, 1.0}})
      .with_operands({{"FactorTensor", attr::factor}});
  add<[](double x, P) { return 1 / x; }>(table, ops::reciprocal);
  add<[](double x, P) { return std::max(x, 0.0); }>(table, ops::relu);
  add<[](double x, P p) { return bounded(x, 0, p[0]); }>(table, ops::relu6, {{attr::threshold, 6.0}});
  add<[](double x, P p) { return p[0] != 0 ? std::nearbyint(x) : std::round(x); }>(
      table, ops::round, {{attr::to_even, false}}, Trait::kJumps);
  add<[](double x, P) { return 1 / std::sqrt(x); }>(table, ops::rsqrt);
  add<[](double x, P p) { return p[0] * (x > 0 ? x : p[1] * std::expm1(x)); }>(
      table, ops::selu, {{attr::scale, 1.0507009873554805}, {attr::alpha, 1.6732632423543772}});
  add<[](double x, P) { return logistic(x); }>(table, ops::sigmoid);
  add<[](double x, P) { return x == 0 ? 0 : std::copysign(1.0, x); }>(table, ops::sign, {}, Trait::kJumps);
  add<[](double x, P) { return std::sin(x); }>(table, ops::sin);
  add<[](double x, P) { return std::sinh(x); }>(table, ops::sinh);
  add<[](double x, P p) { return soft_plus(x, p[0], p[1]); }>(table, ops::softplus,
                                                              {{attr::beta, 1.0}, {attr::threshold, 20.0}});
  add<[](double x, P) { return x / (1 + std::abs(x)); }>(table, ops::softsign);
  add<[](double x, P) { return std::sqrt(x); }>(table, ops::sqrt);
  add<[](double x, P) { return x * x; }>(table, ops::square);
  add<[](double x, P p) { return x * logistic(p[0] * x); }>(table, ops::swish, {{attr::beta, 1.0}});
  add<[](double x, P) { return std::tan(x); }>(table, ops::tan);
  add<[](double x, P) { return std::tanh(x); }>(table, ops::tanh);
  add<[](double x, P) { return std::trunc(x); }>(table, ops::trunc, {}, Trait::kJumps);

  table.define(ops::isinf_v2, kActivation | Trait::kJumps, "X", {}, test_rule,
               apply<[](double x, P) { return std::isinf(x) ? 1.0 : 0.0; }>);
  table.define(ops::isnan_v2, kActivation | Trait::kJumps, "X", {}, test_rule,
               apply<[](double x, P) { return std::isnan(x) ? 1.0 : 0.0; }>);
  table.define(ops::logical_not, kActivation | Trait::kJumps, "X", {}, test_rule,
               apply<[](double x, P) { return x == 0 ? 1.0 : 0.0; }>);
  table
      .define(ops::scale, kActivation | Trait::kKeepsSizes, "X",
              {{attr::scale, 1.0}, {attr::bias, 0.0}, {attr::bias_after_scale, true}}, same_as_input, scale)
      .with_operands({{"ScaleTensor", attr::scale}});
  table.define(ops::cast, kActivation | Trait::kIdleIfSameType, "X", {{attr::out_dtype, 5}}, cast_rule, cast)
      .ignoring("in_dtype");
}

}  // namespace pdopt
