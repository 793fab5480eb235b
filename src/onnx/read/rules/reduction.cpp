// Nodes that sum up, rank or pick from the values along some axes.
#include "onnx/read/rules/rules.h"

namespace pdopt::from_onnx {
namespace {

// `since` is the opset from which the axes are an input.
Expr reduced(NodeReading& n, OpType type, Expr x, int64_t since = 18) {
  const Ints axes = n.fixed_list("axes", 1, since);
  const bool keeps_dims = n.take("keepdims", true);
  if (n.take("noop_with_empty_axes", false) && axes.empty()) return x;
  return x.reduce(type, axes.empty() ? iota(x.rank()) : axes, keeps_dims);
}

template <OpType kType>
Exprs reduce(NodeReading& n) {
  return {reduced(n, kType, n.in(), kType == ops::reduce_sum ? 13 : 18)};
}

Expr sum_of(NodeReading& n, OpType each) { return reduced(n, ops::reduce_sum, n.in().apply(each)); }

// Relative to the largest value, so that no power overflows.
Exprs log_sum_exp(NodeReading& n) {
  const Expr x = n.in();
  const bool keeps_dims = n.take("keepdims", true);
  Ints axes = n.fixed_list("axes", 1, 18);
  if (n.take("noop_with_empty_axes", false) && axes.empty()) return {x};
  n.supports(is_float(x.dtype()), "it is not supported for integers");
  if (axes.empty()) axes = iota(x.rank());
  const Expr largest = x.reduce(ops::reduce_max, axes, true).apply(ops::clip);
  const Expr result = (x - largest).apply(ops::exp).reduce(ops::reduce_sum, axes, true).apply(ops::log) + largest;
  return {keeps_dims ? result : result.squeeze(axes)};
}

template <OpType kType>
Exprs position_of_extreme(NodeReading& n) {
  const Expr x = n.in();
  const auto axis = n.take<int64_t>("axis", 0);
  const Attributes attrs{{attr::axis, axis}, {attr::keepdims, n.take("keepdims", true)}};
  if (!n.take("select_last_index", false)) return {x.apply(kType, attrs)};
  const Expr backwards =
      x.apply(ops::slice, {{attr::axes, axis}, {attr::starts, -1}, {attr::ends, kToFirst}, {attr::strides, -1}});
  return {(x.size(axis) - 1).reshape({}) - backwards.apply(kType, attrs)};
}

Exprs top_k(NodeReading& n) {
  n.ignore("sorted");  // Unsorted results may come in any order.
  const Expr count = n.opset() < 10 ? n.ints({n.take<int64_t>("k", 0)}) : n.in(1);
  return n.add({ops::top_k_v2,
                {{"X", n.in().value()}, {"K", count.value()}},
                {{attr::axis, n.take<int64_t>("axis", -1)}, {attr::largest, n.take("largest", true)}}},
               2);
}

Exprs running_sum(NodeReading& n) {
  const Ints axis = n.fixed(1, "axis").to_ints();
  return {n.in().apply(
      ops::cumsum,
      {{attr::axis, axis}, {attr::exclusive, n.take("exclusive", false)}, {attr::reverse, n.take("reverse", false)}})};
}

Exprs unique(NodeReading& n) {
  n.supports(n.take("sorted", true), "only sorted results are supported");
  const Expr x = n.has_attribute("axis") || n.in().rank() == 1 ? n.in() : n.in().flatten();
  return n.add({ops::unique, {{"X", x.value()}}, {{attr::axis, n.take<int64_t>("axis", 0)}}}, 4);
}

}  // namespace

std::span<const Rule> reduction_rules() {
  using N = NodeReading&;
  static constexpr Rule kAll[] = {
      {"ArgMax", position_of_extreme<ops::arg_max>},
      {"ArgMin", position_of_extreme<ops::arg_min>},
      {"CumSum", running_sum, Rule::kKeepsRank},
      {"ReduceL1", [](N n) -> Exprs { return {sum_of(n, ops::abs)}; }},
      {"ReduceL2", [](N n) -> Exprs { return {sum_of(n, ops::square).apply(ops::sqrt)}; }},
      {"ReduceLogSum", [](N n) -> Exprs { return {reduced(n, ops::reduce_sum, n.in()).apply(ops::log)}; }},
      {"ReduceLogSumExp", log_sum_exp},
      {"ReduceMax", reduce<ops::reduce_max>},
      {"ReduceMean", reduce<ops::reduce_mean>},
      {"ReduceMin", reduce<ops::reduce_min>},
      {"ReduceProd", reduce<ops::reduce_prod>},
      {"ReduceSum", reduce<ops::reduce_sum>},
      {"ReduceSumSquare", [](N n) -> Exprs { return {sum_of(n, ops::square)}; }},
      {"TopK", top_k},
      {"Unique", unique},
  };
  return kAll;
}

}  // namespace pdopt::from_onnx
