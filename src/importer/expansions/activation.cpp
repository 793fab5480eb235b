// Functions of each value of X that are a few steps of the graph's own.
#include <numbers>

#include "importer/expansion.h"

namespace pdopt {
namespace {

// Dropout does nothing in inference, or scales by the share that training kept.
Exprs dropout(Expansion& e) {
  const double dropped = e.take("dropout_prob", 0.5);
  const bool scales = e.take<std::string>("dropout_implementation", "downgrade_in_infer") == "downgrade_in_infer";
  return {e.in().apply(ops::scale, {{attr::scale, scales ? 1 - dropped : 1.0}})};
}

// Where 1 + x rounds, the logarithm of what it rounded to is scaled back to x.
Exprs log_one_plus(Expansion& e) {
  const Expr sum = e.in() + 1;
  const Expr log = sum.apply(ops::log);
  // Paddle.js chooses by multiplying, so the branch that is not taken must not divide by zero either.
  const Expr is_one = is_equal(sum, 1);
  const Expr rounded = choose(is_one, sum, sum - 1);
  return {choose(is_one, e.in(), choose(sum < 2, log * (e.in() / rounded), log))};
}

Exprs exp_minus_one(Expansion& e) {
  const Expr x = e.in();
  return {choose(x.apply(ops::abs) < 1e-2, x * (x * (x / 6 + 0.5) + 1), x.apply(ops::exp) - 1)};
}

Exprs hard_shrink(Expansion& e) { return {choose(e.take("threshold", 0.5) < e.in().apply(ops::abs), e.in(), 0)}; }

Exprs soft_shrink(Expansion& e) {
  const double lambda = e.take("lambda", 0.5);
  return {e.in() - e.in().apply(ops::clip, {{attr::min, -lambda}, {attr::max, lambda}})};
}

Exprs soft_relu(Expansion& e) {
  const double limit = e.take("threshold", 40.0);
  return {e.in().apply(ops::clip, {{attr::min, -limit}, {attr::max, limit}}).apply(ops::softplus)};
}

Exprs thresholded_relu(Expansion& e) {
  return {choose(e.take("threshold", 1.0) < e.in(), e.in(), e.take("value", 0.0))};
}

Exprs scaled_tanh(Expansion& e) {
  return {(e.in() * e.take("scale_a", 0.67)).apply(ops::tanh) * e.take("scale_b", 1.7159)};
}

Exprs celu(Expansion& e) {
  const double alpha = e.take("alpha", 1.0);
  return {((least(e.in(), 0) / alpha).apply(ops::exp) - 1) * alpha + e.in().apply(ops::relu)};
}

Exprs logit(Expansion& e) {
  const double margin = e.take("eps", 1e-6);
  const Expr x = margin == 0 ? e.in() : e.in().apply(ops::clip, {{attr::min, margin}, {attr::max, 1 - margin}});
  return {(x / (1 - x)).apply(ops::log)};
}

// In inference the slope is the middle of the range that training draws from.
Exprs randomized_leaky_relu(Expansion& e) {
  e.require(!e.take("is_training", true), "it draws random slopes (is_test is false), which is not supported");
  const double lower = e.take("lower", 1.0 / 8);
  const double upper = e.take("upper", 1.0 / 3);
  return {e.in().apply(ops::leaky_relu, {{attr::alpha, (lower + upper) / 2}})};
}

Exprs is_finite(Expansion& e) {
  return {e.in().apply(ops::isnan_v2).combine(ops::logical_or, e.in().apply(ops::isinf_v2)).apply(ops::logical_not)};
}

Exprs bitwise_not(Expansion& e) {
  return {e.in().dtype() == DType::kBool ? e.in().apply(ops::logical_not) : -1 - e.in()};
}

}  // namespace

std::span<const ExpansionDef> activation_expansions() {
  static constexpr ExpansionDef kAll[] = {
      {"bitwise_not", bitwise_not},
      {"celu", celu},
      {"dropout", dropout, "fix_seed seed Seed"},
      {"expm1", exp_minus_one},
      {"hard_shrink", hard_shrink},
      {"increment", [](Expansion& e) -> Exprs { return {e.in() + e.take("step", 1.0)}; }},
      {"isfinite_v2", is_finite},
      {"log10", [](Expansion& e) -> Exprs { return {e.in().apply(ops::log) / std::numbers::ln10}; }},
      {"log1p", log_one_plus},
      {"log2", [](Expansion& e) -> Exprs { return {e.in().apply(ops::log) / std::numbers::ln2}; }},
      {"logit", logit},
      {"logsigmoid", [](Expansion& e) -> Exprs { return {(e.in() * -1).apply(ops::softplus) * -1}; }},
      {"rrelu", randomized_leaky_relu},
      {"soft_relu", soft_relu},
      {"softshrink", soft_shrink},
      {"stanh", scaled_tanh},
      {"tanh_shrink", [](Expansion& e) -> Exprs { return {e.in() - e.in().apply(ops::tanh)}; }},
      {"thresholded_relu", thresholded_relu},
  };
  return kAll;
}

}  // namespace pdopt
