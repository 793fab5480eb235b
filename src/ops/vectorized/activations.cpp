#include "ops/vectorized/activations.h"

#include <cmath>

#include "kernels/chain.h"
#include "ops/pointwise.h"

namespace pdopt::kernels {

Status clip(const Call& call, std::span<Tensor> results) {
  return apply_formula<[](auto x, const auto& p) { return bounded(x, p[0], p[1]); }, float>(call, results);
}

Status hard_sigmoid(const Call& call, std::span<Tensor> results) {
  return apply_formula<[](auto x, const auto& p) { return bounded(p[0] * x + p[1], 0, 1); }, float>(call, results);
}

Status hard_swish(const Call& call, std::span<Tensor> results) {
  return apply_formula<[](auto x, const auto& p) { return x * bounded(x + p[0], 0, p[1]) / p[2]; }, float>(call,
                                                                                                           results);
}

Status leaky_relu(const Call& call, std::span<Tensor> results) {
  return apply_formula<[](auto x, const auto& p) { return x < 0 ? x * p[0] : x; }, float>(call, results);
}

Status relu(const Call& call, std::span<Tensor> results) {
  return apply_formula<[](auto x, const auto&) { return x < 0 ? 0 : x; }, float>(call, results);
}

Status relu6(const Call& call, std::span<Tensor> results) {
  return apply_formula<[](auto x, const auto& p) { return bounded(x, 0, p[0]); }, float>(call, results);
}

// In double, as scales are folded into weights.
Status scale_reals(const Call& call, std::span<Tensor> results) {
  if (call.attrs[attr::bias_after_scale])
    return apply_formula<[](double x, const auto& p) { return x * p[0] + p[1]; }>(call, results);
  return apply_formula<[](double x, const auto& p) { return (x + p[1]) * p[0]; }>(call, results);
}

Status sigmoid(const Call& call, std::span<Tensor> results) {
  const bool is_swish = call.op_type == ops::swish;
  const double beta = is_swish ? call.attrs[attr::beta] : 1;
  const Tensor& x = call.tensor();
  if (x.dtype() != DType::kFloat32) {
    for (int64_t i = 0; i < x.size(); ++i)
      results[0].set(i, (is_swish ? x.at(i) : 1) / (1 + std::exp(-beta * x.at(i))));
    return kOk;
  }
  const std::span<float> out = results[0].mutable_floats();
  std::ranges::transform(x.floats(), out.data(),
                         [factor = static_cast<float>(-beta)](float each) { return factor * each; });
  kernels::exponentiate(out);
  std::ranges::transform(x.floats(), out, out.data(),
                         [is_swish](float each, float power) { return (is_swish ? each : 1) / (1 + power); });
  return kOk;
}

}  // namespace pdopt::kernels
