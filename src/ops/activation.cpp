// Ops that turn each value of X into one value.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "ops/family.h"

namespace pdopt {
namespace {

// The op's attributes, in the order of their declaration.
using Parameters = std::array<double, 3>;
using Formula = double (*)(double x, const Parameters& p);

template <Formula formula>
Status apply(const Call& call, std::span<Tensor> results) {
  Parameters parameters{};
  size_t count = 0;
  for (const auto& [name, value] : call.attrs) parameters.at(count++) = call.attrs.get_or(name, 0.0);
  const Tensor& x = call.tensor();
  if (x.dtype() == DType::kFloat32) {
    std::ranges::transform(x.floats(), results[0].mutable_floats().begin(),
                           [&](float value) { return static_cast<float>(formula(value, parameters)); });
  } else {
    for (int64_t i = 0; i < x.size(); ++i) results[0].set(i, formula(x.at(i), parameters));
  }
  return kOk;
}

template <Formula formula>
void add(OpTable& table, Word type, Attributes attrs = {}, std::vector<AttributeOperand> operands = {}) {
  table.push_back(
      {type, OpKind::kPointwise, "X", std::move(attrs), same_as_input, apply<formula>, std::move(operands)});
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
  const auto factor = static_cast<uint64_t>(to_int(call.attrs.number("scale")));
  const auto bias = static_cast<uint64_t>(to_int(call.attrs.number("bias")));
  const uint64_t offset = call.attrs.flag("bias_after_scale") ? bias : bias * factor;
  for (int64_t i = 0; i < x.size(); ++i) {
    results[0].set_int(i, static_cast<int64_t>(static_cast<uint64_t>(x.int_at(i)) * factor + offset));
  }
  return kOk;
}

Result<Types> cast_rule(const Call& call) {
  return Types{{TRY(checked_dtype(call.attrs.integer("out_dtype"))), call.shape()}};
}

Status cast(const Call& call, std::span<Tensor> results) {
  results[0] = call.tensor().cast(results[0].dtype());
  return kOk;
}

}  // namespace

void add_activation_ops(OpTable& table) {
  using P = const Parameters&;
  constexpr double kLargest = std::numeric_limits<float>::max();
  add<[](double x, P) { return std::abs(x); }>(table, "abs");
  add<[](double x, P) { return std::ceil(x); }>(table, "ceil");
  add<[](double x, P p) { return bounded(x, p[0], p[1]); }>(table, "clip", {{"min", -kLargest}, {"max", kLargest}},
                                                            {{"Min", "min"}, {"Max", "max"}});
  add<[](double x, P) { return std::cos(x); }>(table, "cos");
  add<[](double x, P p) { return x > 0 ? x : p[0] * std::expm1(x); }>(table, "elu", {{"alpha", 1.0}});
  add<[](double x, P) { return std::erf(x); }>(table, "erf");
  add<[](double x, P) { return std::exp(x); }>(table, "exp");
  add<[](double x, P) { return std::floor(x); }>(table, "floor");
  add<gelu>(table, "gelu", {{"approximate", false}});
  add<[](double x, P p) { return bounded(p[0] * x + p[1], 0, 1); }>(table, "hard_sigmoid",
                                                                    {{"slope", 0.2}, {"offset", 0.5}});
  add<[](double x, P p) { return x * bounded(x + p[0], 0, p[1]) / p[2]; }>(
      table, "hard_swish", {{"offset", 3.0}, {"threshold", 6.0}, {"scale", 6.0}});
  add<[](double x, P p) { return x < 0 ? x * p[0] : x; }>(table, "leaky_relu", {{"alpha", 0.02}});
  add<[](double x, P) { return std::log(x); }>(table, "log");
  add<[](double x, P) { return x == 0 ? 1.0 : 0.0; }>(table, "logical_not");
  add<[](double x, P p) { return x * std::tanh(soft_plus(x, 1, p[0])); }>(table, "mish", {{"threshold", 20.0}});
  add<[](double x, P p) { return std::pow(x, p[0]); }>(table, "pow", {{"factor", 1.0}}, {{"FactorTensor", "factor"}});
  add<[](double x, P) { return 1 / x; }>(table, "reciprocal");
  add<[](double x, P) { return std::max(x, 0.0); }>(table, "relu");
  add<[](double x, P p) { return bounded(x, 0, p[0]); }>(table, "relu6", {{"threshold", 6.0}});
  add<[](double x, P) { return std::round(x); }>(table, "round");
  add<[](double x, P) { return 1 / std::sqrt(x); }>(table, "rsqrt");
  add<[](double x, P p) { return p[0] * (x > 0 ? x : p[1] * std::expm1(x)); }>(
      table, "selu", {{"scale", 1.0507009873554805}, {"alpha", 1.6732632423543772}});
  add<[](double x, P) { return logistic(x); }>(table, "sigmoid");
  add<[](double x, P) { return x == 0 ? 0 : std::copysign(1.0, x); }>(table, "sign");
  add<[](double x, P) { return std::sin(x); }>(table, "sin");
  add<[](double x, P p) { return soft_plus(x, p[0], p[1]); }>(table, "softplus", {{"beta", 1.0}, {"threshold", 20.0}});
  add<[](double x, P) { return x / (1 + std::abs(x)); }>(table, "softsign");
  add<[](double x, P) { return std::sqrt(x); }>(table, "sqrt");
  add<[](double x, P) { return x * x; }>(table, "square");
  add<[](double x, P p) { return x * logistic(p[0] * x); }>(table, "swish", {{"beta", 1.0}});
  add<[](double x, P) { return std::tanh(x); }>(table, "tanh");
  add<[](double x, P) { return std::trunc(x); }>(table, "trunc");

  table.push_back({"scale",
                   OpKind::kPointwise,
                   "X",
                   {{"scale", 1.0}, {"bias", 0.0}, {"bias_after_scale", true}},
                   same_as_input,
                   scale,
                   {{"ScaleTensor", "scale"}}});
  table.push_back({"cast", OpKind::kPointwise, "X", {{"out_dtype", 5}}, cast_rule, cast});
}

}  // namespace pdopt
