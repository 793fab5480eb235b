// Nodes whose inputs broadcast. Both ONNX and the graph truncate in a division of integers.
#include "onnx/read/rules/rules.h"

namespace pdopt::from_onnx {
namespace {

Expr combined(OpType type, Expr a, Expr b) {
  a.formula().require(a.dtype() == b.dtype(),
                      cat("its inputs are ", dtype_name(a.dtype()), " and ", dtype_name(b.dtype())));
  return a.combine(type, b);
}

template <OpType kType>
Exprs pair(NodeReading& n) {
  const Expr first = n.in(0);
  return {combined(kType, first, n.in(1))};
}

template <OpType kType>
Exprs chain(NodeReading& n) {
  const Exprs all = n.inputs_from(0);
  Expr result = all.front();
  for (const Expr next : std::span(all).subspan(1)) result = combined(kType, result, next);
  return {result};
}

Exprs mean(NodeReading& n) { return {chain<ops::elementwise_add>(n).front() / n.node().input_size()}; }

// With `fmod` the remainder has the sign of the dividend, and otherwise that of the divisor.
Exprs remainder(NodeReading& n) {
  if (!n.take("fmod", false)) return pair<ops::elementwise_mod>(n);
  return {n.in(0).apply(ops::sign) * combined(ops::elementwise_mod, n.in(0).apply(ops::abs), n.in(1).apply(ops::abs))};
}

// The result has the type of the base, whatever that of the exponent.
Exprs power(NodeReading& n) {
  const Expr base = n.in(0);
  const Expr exponent = n.in(1);
  if (!is_float(base.dtype())) {
    return {
        base.cast(DType::kFloat64).combine(ops::elementwise_pow, exponent.cast(DType::kFloat64)).cast(base.dtype())};
  }
  const std::optional<Tensor> known = known_values(exponent.value());
  if (known && known->size() == 1 && exponent.rank() <= base.rank())
    return {base.apply(ops::pow, {{attr::factor, known->at(0)}})};
  return {base.combine(ops::elementwise_pow, exponent.cast(base.dtype()))};
}

}  // namespace

std::span<const Rule> arithmetic_rules() {
  static constexpr Rule kAll[] = {
      {"Add", pair<ops::elementwise_add>},
      {"And", pair<ops::logical_and>},
      {"BitwiseAnd", pair<ops::bitwise_and>},
      {"BitwiseOr", pair<ops::bitwise_or>},
      {"BitwiseXor", pair<ops::bitwise_xor>},
      {"Div", pair<ops::elementwise_div>},
      {"Equal", pair<ops::equal>},
      {"Greater", pair<ops::greater_than>},
      {"GreaterOrEqual", pair<ops::greater_equal>},
      {"Less", pair<ops::less_than>},
      {"LessOrEqual", pair<ops::less_equal>},
      {"Max", chain<ops::elementwise_max>},
      {"Mean", mean},
      {"Min", chain<ops::elementwise_min>},
      {"Mod", remainder},
      {"Mul", pair<ops::elementwise_mul>},
      {"Or", pair<ops::logical_or>},
      {"Pow", power},
      {"PRelu", pair<ops::prelu>},
      {"Sub", pair<ops::elementwise_sub>},
      {"Sum", chain<ops::elementwise_add>},
      {"Where", [](NodeReading& n) -> Exprs { return {choose(n.in(0), n.in(1), n.in(2))}; }},
      {"Xor", pair<ops::not_equal>},
  };
  return kAll;
}

}  // namespace pdopt::from_onnx
