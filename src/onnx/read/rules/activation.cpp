// Nodes that turn each value into one value.
#include "onnx/read/rules/rules.h"

namespace pdopt::from_onnx {
namespace {

template <OpType kType>
Exprs plain(NodeReading& n) {
  return {n.in().apply(kType)};
}

Exprs with(NodeReading& n, OpType type, Attributes attrs) { return {n.in().apply(type, std::move(attrs))}; }

Exprs selu(NodeReading& n) {
  return with(n, ops::selu,
              {{attr::alpha, n.take("alpha", 1.67326319217681884765625)},
               {attr::scale, n.take("gamma", 1.05070102214813232421875)}});
}

Exprs celu(NodeReading& n) {
  const double alpha = n.take("alpha", 1.0);
  return {greatest(n.in(), 0) + least(((n.in() / alpha).apply(ops::exp) - 1) * alpha, 0)};
}

Exprs gelu(NodeReading& n) {
  const auto approximation = n.take<std::string>("approximate", "none");
  n.supports(is_one_of(approximation, "none tanh"), cat("the approximation ", quoted(approximation), " is not known"));
  return with(n, ops::gelu, {{attr::approximate, approximation == "tanh"}});
}

Exprs hard_sigmoid(NodeReading& n) {
  return with(n, ops::hard_sigmoid, {{attr::slope, n.take("alpha", 0.2)}, {attr::offset, n.take("beta", 0.5)}});
}

Exprs shrink(NodeReading& n) {
  const double bias = n.take("bias", 0.0);
  const double bound = n.take("lambd", 0.5);
  const Expr x = n.in();
  n.supports(is_float(x.dtype()), "it is not supported for integers");
  return {choose(x < -bound, x + bias, choose(bound < x, x - bias, 0))};
}

Exprs is_infinite(NodeReading& n) {
  const bool below = n.take("detect_negative", true);
  const bool above = n.take("detect_positive", true);
  if (below && above) return plain<ops::isinf_v2>(n);
  return {is_equal(n.in(), below ? -INFINITY : above ? INFINITY : NAN)};
}

Exprs clip(NodeReading& n) {
  Expr x = n.in();
  if (x.dtype() != DType::kFloat32 && n.opset() >= 11) {
    if (n.has(1)) x = greatest(x, n.in(1));
    return {n.has(2) ? least(x, n.in(2)) : x};
  }
  OpSpec spec{ops::clip, {{"X", x.value()}}};
  if (n.opset() < 11) spec.attrs = n.take_for(ops::clip);
  if (n.has(1)) spec.set_input("Min", n.in(1).value());
  if (n.has(2)) spec.set_input("Max", n.in(2).value());
  return n.add(std::move(spec));
}

Exprs dropout(NodeReading& n) {
  n.ignore("ratio seed");
  n.skip(1);
  if (n.has(2)) n.supports(n.fixed(2, "training_mode").uniform_value() == 0, "in training it drops values at random");
  if (!n.wants(1)) return {n.in()};
  return {n.in(), filled(n.in().sizes(), 1, n.opset() < 10 ? n.in().dtype() : DType::kBool)};
}

}  // namespace

std::span<const Rule> activation_rules() {
  using N = NodeReading&;
  static constexpr Rule kAll[] = {
      {"Abs", plain<ops::abs>},
      {"Acos", plain<ops::acos>},
      {"Acosh", plain<ops::acosh>},
      {"Asin", plain<ops::asin>},
      {"Asinh", plain<ops::asinh>},
      {"Atan", plain<ops::atan>},
      {"Atanh", plain<ops::atanh>},
      {"Ceil", plain<ops::ceil>},
      {"Celu", celu},
      {"Clip", clip, Rule::kKeepsRank},
      {"Cos", plain<ops::cos>},
      {"Cosh", plain<ops::cosh>},
      {"Dropout", dropout, Rule::kKeepsRank},
      {"Elu", [](N n) { return with(n, ops::elu, {{attr::alpha, n.take("alpha", 1.0)}}); }},
      {"Erf", plain<ops::erf>},
      {"Exp", plain<ops::exp>},
      {"Floor", plain<ops::floor>},
      {"Gelu", gelu},
      {"HardSigmoid", hard_sigmoid},
      {"HardSwish", plain<ops::hard_swish>},
      {"IsInf", is_infinite},
      {"IsNaN", plain<ops::isnan_v2>},
      {"LeakyRelu", [](N n) { return with(n, ops::leaky_relu, {{attr::alpha, n.take("alpha", 0.01)}}); }},
      {"Log", plain<ops::log>},
      {"Mish", plain<ops::mish>},
      {"Neg", [](N n) { return with(n, ops::scale, {{attr::scale, -1.0}}); }},
      {"Not", plain<ops::logical_not>},
      {"Reciprocal", plain<ops::reciprocal>},
      {"Relu", plain<ops::relu>},
      {"Round", [](N n) { return with(n, ops::round, {{attr::to_even, true}}); }},
      {"Selu", selu},
      {"Shrink", shrink},
      {"Sigmoid", plain<ops::sigmoid>},
      {"Sign", plain<ops::sign>},
      {"Sin", plain<ops::sin>},
      {"Sinh", plain<ops::sinh>},
      {"Softplus", plain<ops::softplus>},
      {"Softsign", plain<ops::softsign>},
      {"Sqrt", plain<ops::sqrt>},
      {"Swish", [](N n) { return with(n, ops::swish, {{attr::beta, n.take("alpha", 1.0)}}); }},
      {"Tan", plain<ops::tan>},
      {"Tanh", plain<ops::tanh>},
      {"ThresholdedRelu", [](N n) -> Exprs { return {choose(n.take("alpha", 1.0) < n.in(), n.in(), 0)}; }},
  };
  return kAll;
}

}  // namespace pdopt::from_onnx
