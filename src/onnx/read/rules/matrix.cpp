// Matrix products, which the graph computes in float32.
#include "onnx/read/graph_reading.h"
#include "onnx/read/rules/rules.h"

namespace pdopt::from_onnx {
namespace {

Expr real_factor(NodeReading& n, size_t input) {
  n.supports(n.in(input).dtype() == DType::kFloat32, "only float32 and half floats are supported");
  return n.in(input);
}

Exprs matmul(NodeReading& n) {
  const Expr a = real_factor(n, 0);
  return {a.combine(ops::matmul_v2, real_factor(n, 1))};
}

Exprs gemm(NodeReading& n) {
  const Expr a = real_factor(n, 0);
  Expr b = real_factor(n, 1);
  const bool turns_a = n.take("transA", false);
  bool turns_b = n.take("transB", false);
  double alpha = n.take("alpha", 1.0);
  const double beta = n.take("beta", 1.0);
  if (!n.require(a.rank() == 2 && b.rank() == 2, "it multiplies only matrices")) return {};
  if (b.value()->data) b = (std::exchange(turns_b, false) ? b.transpose({1, 0}) : b) * std::exchange(alpha, 1);
  const auto product = [&] {
    return n.op(ops::matmul_v2, {{"X", a.value()}, {"Y", b.value()}},
                {{attr::trans_x, turns_a}, {attr::trans_y, turns_b}}) *
           alpha;
  };
  n.skip(2);
  if (!n.has(2) || beta == 0) return {product()};
  const Expr addend = n.in(2) * beta;
  const bool is_bias = addend.rank() > 0 && with_leading_ones(addend.value()->shape(), 2) == Shape{1, b.dim(1)};
  if (turns_a || turns_b || alpha != 1 || !is_bias) return {product() + addend};
  const Expr bias = addend.rank() == 1 ? addend : addend.flatten();
  return {n.op(ops::fc, {{"X", a.value()}, {"W", b.value()}, {"Bias", bias.value()}})};
}

Exprs einsum(NodeReading& n) {
  OpSpec spec{.attrs = {{"equation", n.take<std::string>("equation", "")}}, .spelling = "einsum"};
  for (size_t input = 0; n.has(input); ++input) spec.inputs.push_back({"Operands", real_factor(n, input).value()});
  if (!n.require(n.has(0), "it has no input")) return {};
  Expansion expansion(n.graph().builder(), std::move(spec));
  const Result<Values> results = expansion.finish(einsum_expansions().front().expand(expansion));
  return results ? Exprs{n.of(results->front())} : n.refuse(results.problem().message);
}

}  // namespace

std::span<const Rule> matrix_rules() {
  static constexpr Rule kAll[] = {{"Einsum", einsum}, {"Gemm", gemm, Rule::kKeepsRank}, {"MatMul", matmul}};
  return kAll;
}

}  // namespace pdopt::from_onnx
