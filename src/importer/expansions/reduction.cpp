// Norms and other sums along axes.
#include <cmath>

#include "importer/expansion.h"

namespace pdopt {
namespace {

// No axes stand for all of them.
Ints axes_or_all(Expansion& e, Word name) {
  const Ints axes = e.take(name, Ints{0});
  return e.take("reduce_all", false) ? Ints{} : axes;
}

Expr p_norm_of(Expr x, double p, const Ints& axes, bool keep_dims) {
  if (p == 2) return (x * x).reduce(ops::reduce_sum, axes, keep_dims).apply(ops::sqrt);
  const Expr size = x.apply(ops::abs);
  if (std::isinf(p)) return size.reduce(p > 0 ? ops::reduce_max : ops::reduce_min, axes, keep_dims);
  if (p == 0) return (0 < size).cast(x.dtype()).reduce(ops::reduce_sum, axes, keep_dims);
  return size.apply(ops::pow, {{attr::factor, p}})
      .reduce(ops::reduce_sum, axes, keep_dims)
      .apply(ops::pow, {{attr::factor, 1 / p}});
}

Exprs p_norm(Expansion& e) {
  const Ints axes{e.take<int64_t>("axis", -1)};
  return {
      p_norm_of(e.in(), e.take("porder", 2.0), e.take("asvector", false) ? Ints{} : axes, e.take("keepdim", false))};
}

Exprs frobenius_norm(Expansion& e) { return {p_norm_of(e.in(), 2, axes_or_all(e, "dim"), e.take("keep_dim", false))}; }

// The results are X with a length of 1 along the axis, and the length that it had.
Exprs normalize(Expansion& e) {
  const Expr squares = (e.in() * e.in()).reduce(ops::reduce_sum, {e.take<int64_t>("axis", 1)}, true);
  const Expr length = (squares + e.take("epsilon", 1e-10)).apply(ops::sqrt);
  return {e.in() / length, length};
}

Exprs log_sum_exp(Expansion& e) {
  const Ints axes = axes_or_all(e, "axis");
  const bool keep_dims = e.take("keepdim", false);
  const Expr largest = e.in().reduce(ops::reduce_max, axes, true);
  const Expr sum = (e.in() - largest).apply(ops::exp).reduce(ops::reduce_sum, axes, true);
  // A sum over axes of size 1 only drops them.
  return {(sum.apply(ops::log) + largest).reduce(ops::reduce_sum, axes, keep_dims)};
}

// Counts the values that decide the answer, which also holds for an empty tensor.
template <bool kAll>
Exprs all_or_any(Expansion& e) {
  const Expr truth = e.in().cast(DType::kBool);
  const Expr deciding = (kAll ? truth.apply(ops::logical_not) : truth).cast(DType::kInt32);
  const Expr count = deciding.reduce(ops::reduce_sum, axes_or_all(e, "dim"), e.take("keep_dim", false));
  return {kAll ? is_equal(count, 0) : 0 < count};
}

Exprs running_sum(Expansion& e) {
  const Expr x = e.take("flatten", false) || e.in().rank() == 0 ? e.in().flatten() : e.in();
  return {x.apply(ops::cumsum, e.take_for(ops::cumsum))};
}

}  // namespace

std::span<const ExpansionDef> reduction_expansions() {
  static constexpr ExpansionDef kAll[] = {
      {"cumsum", running_sum},
      {"dist", [](Expansion& e) -> Exprs { return {p_norm_of(e.in() - e.in("Y"), e.take("p", 2.0), {}, false)}; }},
      {"frobenius_norm", frobenius_norm, "in_dtype out_dtype"},
      {"logsumexp", log_sum_exp},
      {"norm", normalize, "", "Out Norm"},
      {"p_norm", p_norm, "epsilon"},
      {"reduce_all", all_or_any<true>, "in_dtype out_dtype"},
      {"reduce_any", all_or_any<false>, "in_dtype out_dtype"},
  };
  return kAll;
}

}  // namespace pdopt
