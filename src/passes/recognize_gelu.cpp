// x * (1 + erf(x / sqrt(2))) / 2                               ->  gelu(x)
// x * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x^3))) / 2      ->  gelu(x, approximate)
//
// The half may be anywhere, or missing: what is left of it follows as a scale. The polynomial may be spelled in any
// way.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "passes/matching.h"
#include "passes/passes.h"

namespace pdopt {
namespace {

// The coefficients, from the constant term up.
using Cubic = std::array<double, 4>;

std::optional<Cubic> product_of(const std::optional<Cubic>& a, const std::optional<Cubic>& b) {
  if (!a || !b) return std::nullopt;
  Cubic product{};
  for (size_t i = 0; i < a->size(); ++i) {
    for (size_t j = 0; j < b->size(); ++j) {
      if ((*a)[i] * (*b)[j] == 0) continue;
      if (i + j >= product.size()) return std::nullopt;
      product[i + j] += (*a)[i] * (*b)[j];
    }
  }
  return product;
}

std::optional<Cubic> as_cubic_in(const Value* x, const Value* value, int ops_left = 6) {
  if (value == x) return Cubic{0, 1};
  const Op* op = producer_of(value, {ops::scale, ops::square, ops::pow, ops::elementwise_add, ops::elementwise_mul});
  if (!op || ops_left == 0) return std::nullopt;
  std::optional<Cubic> first = as_cubic_in(x, op->input(), ops_left - 1);
  if (!first) return std::nullopt;
  if (op->is(ops::scale)) {
    for (double& coefficient : *first) coefficient *= affine_of(*op).factor;
    (*first)[0] += affine_of(*op).bias;
    return first;
  }
  if (op->is(ops::square, ops::pow)) {
    const double power = op->attrs.get_or(attr::factor, 2.0);
    if (power != 2 && power != 3) return std::nullopt;
    return power == 2 ? product_of(first, first) : product_of(product_of(first, first), first);
  }
  const std::optional<Cubic> second = as_cubic_in(x, op->input("Y"), ops_left - 1);
  if (!second || op->is(ops::elementwise_mul)) return product_of(first, second);
  std::ranges::transform(*first, *second, first->begin(), std::plus());
  return first;
}

// Files hold these constants with six digits or more.
bool is_near(const Cubic& found, const Cubic& wanted) {
  return std::ranges::equal(found, wanted, [](double a, double b) { return std::abs(a - b) <= 2e-6 * std::abs(b); });
}

}  // namespace

bool recognize_gelu(Rewriter& rewriter, Op& op) {
  if (op.type != ops::elementwise_mul || op.result()->dtype() != DType::kFloat32) return false;
  constexpr double kSlope = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  for (const bool gate_first : {false, true}) {
    const Op* gate = sole_producer_of(op.input(gate_first ? SlotName("X") : "Y"), ops::scale);
    const Op* curve = gate ? sole_producer_of(gate->input(), {ops::erf, ops::tanh}) : nullptr;
    if (!curve || affine_of(*gate).factor != affine_of(*gate).bias) continue;
    const bool is_approximate = curve->is(ops::tanh);
    const Cubic wanted = is_approximate ? Cubic{0, kSlope, 0, kSlope * 0.044715} : Cubic{0, 1 / std::numbers::sqrt2};
    Value* other = op.input(gate_first ? SlotName("Y") : "X");
    for (const auto& [x, by] : {Scaled{other, {}}, through_scale(other)}) {
      const std::optional<Cubic> inside = as_cubic_in(x, curve->input());
      if (by.bias != 0 || !inside || !is_near(*inside, wanted)) continue;
      Value* gelu = rewriter.apply(ops::gelu, x, {{attr::approximate, is_approximate}});
      return rewriter.replace(op, rewriter.scale(gelu, 2 * by.factor * affine_of(*gate).factor));
    }
  }
  return false;
}

}  // namespace pdopt
