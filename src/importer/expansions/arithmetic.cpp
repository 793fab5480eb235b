// Arithmetic on several tensors.
#include <numbers>

#include "importer/expansion.h"

namespace pdopt {
namespace {

Exprs sum_of_list(Expansion& e) {
  const Exprs terms = e.list();
  Expr total = terms.front();
  for (const Expr term : std::span(terms).subspan(1)) total = total + term;
  return {total};
}

Exprs add_product(Expansion& e) {
  const Expr product = e.in().combine(ops::matmul_v2, e.in("Y"));
  return {product * e.take("Alpha", 1.0) + e.in("Input") * e.take("Beta", 1.0)};
}

Exprs angle_of_point(Expansion& e) {
  const DType dtype = is_float(e.in("X1").dtype()) ? e.in("X1").dtype() : DType::kFloat64;
  const Expr y = e.in("X1").cast(dtype);
  const Expr x = e.in("X2").cast(dtype);
  const Expr angle = choose(is_equal(y, 0), 0, (y / x).apply(ops::atan));
  const Expr half_turn = e.scalar(std::numbers::pi, dtype);
  // By their reciprocals, so that a negative zero counts as negative.
  const auto is_negative = [](Expr value) { return value + 1 / value < 0; };
  return {choose(is_negative(x), angle + choose(is_negative(y), half_turn * -1, half_turn), angle)};
}

// Unlike elementwise_max and elementwise_min, these prefer a number to NaN.
template <OpType kType>
Exprs extreme_number(Expansion& e) {
  const Expr x = e.in();
  const Expr y = e.in("Y");
  return {choose(x.apply(ops::isnan_v2), y, choose(y.apply(ops::isnan_v2), x, x.combine(kType, y)))};
}

Exprs logical_xor(Expansion& e) {
  return {e.in().cast(DType::kBool).combine(ops::not_equal, e.in("Y").cast(DType::kBool))};
}

Exprs masked_fill(Expansion& e) { return {choose(e.in("Mask"), e.in("Value").cast(e.in().dtype()), e.in())}; }

// The same columns of each matrix.
Exprs columns_of_each(Expansion& e) {
  const auto first = e.take<int64_t>("start_index", 0);
  const auto length = e.take<int64_t>("length", -1);
  Exprs parts = e.list();
  for (Expr& part : parts) {
    part = part.slice(1, first, kToLast);
    if (length >= 0) part = part.slice(1, 0, length);
  }
  return parts;
}

Exprs partial_sum(Expansion& e) {
  Exprs parts = columns_of_each(e);
  for (Expr& part : parts) part = part.unsqueeze({0});
  return {join(parts, 0).reduce(ops::reduce_sum, {0})};
}

}  // namespace

std::span<const ExpansionDef> arithmetic_expansions() {
  static constexpr ExpansionDef kAll[] = {
      {"addmm", add_product},
      {"atan2", angle_of_point},
      {"dot", [](Expansion& e) -> Exprs { return {(e.in() * e.in("Y")).reduce(ops::reduce_sum, {-1})}; }},
      {"elementwise_fmax", extreme_number<ops::elementwise_max>, "axis"},
      {"elementwise_fmin", extreme_number<ops::elementwise_min>, "axis"},
      {"lerp", [](Expansion& e) -> Exprs { return {e.in() + e.in("Weight") * (e.in("Y") - e.in())}; }},
      {"logical_xor", logical_xor},
      {"masked_fill", masked_fill},
      {"mv", [](Expansion& e) -> Exprs { return {e.in().combine(ops::matmul_v2, e.in("Vec"))}; }},
      {"partial_concat", [](Expansion& e) -> Exprs { return {join(columns_of_each(e), 1)}; }},
      {"partial_sum", partial_sum},
      {"sum", sum_of_list},
  };
  return kAll;
}

}  // namespace pdopt
