// Every activation in terms of those that the runtime can fuse: scale, relu, relu6, leaky_relu, sigmoid, hard_sigmoid,
// hard_swish, pow and exp. A chain of those costs no op of its own, so the forms here favour chains.
// A chain is also computed in full precision, while many phones store each op's result in half floats. So what ends a
// chain must not overflow, and must not be a large number from which a later op takes a small difference.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "paddlejs/faults/value_faults.h"
#include "paddlejs/lower/lowerings.h"

namespace pdopt::paddlejs {
namespace {

Value* relu(Builder& builder, Value* x) { return builder.apply(ops::relu, x); }
Value* logistic(Builder& builder, Value* x) { return builder.apply(ops::sigmoid, x); }
Value* up_to(Builder& builder, Value* x, double limit) {
  return builder.apply(ops::relu6, x, {{attr::threshold, limit}});
}
Value* negated(Builder& builder, Value* x) { return builder.scale(x, -1); }
Value* squared(Builder& builder, Value* x) { return power(builder, magnitude(builder, x), 2); }

// A shader takes each kind of activation once, so these two stand in where a chain has used up its scale.
// slope * x + offset, between 0 and 1.
Value* ramp(Builder& builder, Value* x, double slope, double offset) {
  return builder.apply(ops::hard_sigmoid, x, {{attr::slope, slope}, {attr::offset, offset}});
}
// factor * x * (x + offset), while x + offset is between 0 and 1000.
Value* parabola(Builder& builder, Value* x, double offset, double factor) {
  return builder.apply(ops::hard_swish, x,
                       {{attr::offset, offset}, {attr::threshold, 1000.0}, {attr::scale, 1 / factor}});
}

Value* clip(Builder& builder, Value* x, double low, double high) {
  constexpr double kOpen = 1e38;
  if (low > high) return builder.full(x->shape(), high);
  if (low <= -kOpen && high >= kOpen) return x;
  const auto from_zero = [&](Value* value, double width) {
    return width >= kOpen ? relu(builder, value) : up_to(builder, value, width);
  };
  // Shifting by a bound and back loses the digits of values nearer to zero than that bound, so there must be none.
  if (low >= 0) return builder.scale(from_zero(builder.scale(x, 1, -low), high - low), 1, low);
  if (high <= 0) return builder.scale(from_zero(builder.scale(x, -1, high), high - low), -1, high);
  return builder.difference(from_zero(x, high), from_zero(negated(builder, x), -low));
}

// The normal distribution function as sigmoid(x * (a + b x² + c x⁴)), within 5e-5 (Waissi and Rossin, 1996).
Value* normal_cdf(Builder& builder, Value* x) {
  constexpr double kA = 1.595208;
  constexpr double kB = 0.07412366;
  constexpr double kC = -0.000780943;
  // Past this the polynomial turns back, and the sigmoid is long saturated.
  Value* square = power(builder, up_to(builder, magnitude(builder, x), 6.5), 2);
  Value* quarter = ramp(builder, parabola(builder, negated(builder, square), -kB / kC, kC), 0.25, kA / 4);
  return logistic(builder, builder.scale(builder.product(x, quarter), 4));
}

Value* gelu(Builder& builder, Value* x, bool approximate) {
  if (!approximate) return builder.product(x, normal_cdf(builder, x));
  const double twice_root = 2 * std::sqrt(2 / std::numbers::pi);
  Value* slope = builder.scale(squared(builder, x), 0.044715 * twice_root, twice_root);
  return builder.product(x, logistic(builder, builder.product(x, slope)));
}

// No shader has a logarithm. (x^e - 1) / e is close to it for a small e, and each Newton step squares the error.
Value* logarithm(Builder& builder, Value* x) {
  constexpr double kSmall = 0x1p-10;
  // The steps read their argument from a texture. A half float loses the digits of 1e-5, and keeps those of the fourth
  // root of 1e-16.
  constexpr double kRoot = 4;
  constexpr double kFarthest = 23;  // From zero, for the logarithm of such a root.
  constexpr double kSlope = 1 / kSmall / (2 * kFarthest);
  Value* root = power(builder, x, 1 / kRoot);
  Value* estimate =
      builder.scale(ramp(builder, power(builder, root, kSmall), kSlope, 0.5 - kSlope), 2 * kFarthest, -kFarthest);
  for (int step = 0; step < 2; ++step) {
    Value* ratio = builder.product(root, builder.apply(ops::exp, negated(builder, estimate)));
    estimate = builder.sum(estimate, builder.scale(ratio, 1, -1));
  }
  // The last step divides instead, which takes zero to minus infinity.
  Value* inverse_ratio = builder.quotient(builder.apply(ops::exp, estimate), root);
  return builder.scale(builder.sum(estimate, builder.scale(inverse_ratio, -1, 1)), kRoot);
}

// Above its threshold, Paddle takes x itself for softplus(x). From 16 on, float32 cannot tell the two apart.
bool is_noticeable(double threshold) { return threshold < 16; }

Value* is_above(Builder& builder, Value* x, double threshold) {
  return is_positive(builder, builder.scale(x, 1, -threshold));
}

// relu(x) + log(1 + t), with t = exp(-|x|). That logarithm is 2 atanh(s), with s = t / (2 + t), and as s is at most a
// third, s * (2 + a s² + b s⁴) gives it to five digits however small it is.
Value* softplus(Builder& builder, Value* x, double beta, double threshold) {
  constexpr double kA = 0.66492;
  constexpr double kB = 0.4490;
  x = builder.scale(x, beta);
  Value* s = logistic(builder, builder.scale(magnitude(builder, x), -1, -std::numbers::ln2));
  Value* series = builder.scale(parabola(builder, power(builder, s, 2), kA / kB, kB), 1, 2);
  Value* result = builder.sum(relu(builder, x), builder.product(s, series));
  if (is_noticeable(threshold)) result = selected(builder, is_above(builder, x, threshold), x, result);
  return builder.scale(result, 1 / beta);
}

// tanh(softplus(x)) is w / (2 - w), with w = s (2 - s) and s = sigmoid(x).
Value* mish(Builder& builder, Value* x, double threshold) {
  Value* w = parabola(builder, negated(builder, logistic(builder, x)), 2, -1);
  Value* gate = builder.quotient(w, builder.scale(w, -1, 2));
  if (is_noticeable(threshold))
    gate = selected(builder, is_above(builder, x, threshold), builder.apply(ops::tanh, x), gate);
  return builder.product(x, gate);
}

Value* elu(Builder& builder, Value* x, double alpha) {
  Value* below = builder.apply(ops::exp, negated(builder, relu(builder, negated(builder, x))));
  return builder.difference(relu(builder, x), builder.scale(ramp(builder, below, -1, 1), alpha));
}

Value* sign(Builder& builder, Value* x) {
  return builder.difference(is_positive(builder, x), is_positive(builder, negated(builder, x)));
}

Value* floored(Builder& builder, Value* x) {
  Value* whole = builder.apply(ops::trunc, x);
  return builder.difference(whole, is_positive(builder, builder.difference(whole, x)));
}

// Halves go away from zero. Adding a half first would round 0.49999997 up, and 1025 in half floats.
Value* rounded(Builder& builder, Value* x) {
  Value* whole = builder.apply(ops::trunc, x);
  return builder.sum(whole, builder.apply(ops::trunc, builder.scale(builder.difference(x, whole), 2)));
}

// The nearest even number, or its neighbour if that is nearer.
Value* rounded_to_even(Builder& builder, Value* x) {
  Value* even = builder.scale(rounded(builder, builder.scale(x, 0.5)), 2);
  Value* rest = builder.difference(x, even);
  Value* step = builder.difference(is_above(builder, rest, 0.5), is_above(builder, negated(builder, rest), 0.5));
  return builder.sum(even, step);
}

// A shader's pow is undefined for a negative base.
Value* whole_power(Builder& builder, Value* x, double exponent) {
  if (exponent == 0) return builder.full(x->shape(), 1);
  if (exponent == 1) return x;
  if (exponent == -1) return builder.quotient(builder.full({}, 1), x);
  if (std::fmod(exponent, 2) == 0) return power(builder, magnitude(builder, x), exponent);
  return builder.product(x, power(builder, magnitude(builder, x), exponent - 1));
}

// Null for those that the runtime has, as long as their attributes suit it.
Value* respelled(Builder& builder, const Op& op) {
  Value* x = op.input();

  // Its leakyRelu is max(x, alpha * x), and it takes a slope or an offset of zero for a missing one.
  if (op.type == ops::leaky_relu && op.attrs[attr::alpha] > 1) {
    return negated(builder, builder.apply(ops::leaky_relu, builder.scale(x, -op.attrs[attr::alpha]),
                                          {{attr::alpha, 1 / op.attrs[attr::alpha]}}));
  }
  if (op.type == ops::hard_sigmoid && (op.attrs[attr::slope] == 0 || op.attrs[attr::offset] == 0))
    return up_to(builder, builder.scale(x, op.attrs[attr::slope], op.attrs[attr::offset]), 1);
  if (op.type == ops::pow && (op.attrs[attr::factor] == 0 || !is_safe_for_all_values(op)))
    return whole_power(builder, x, op.attrs[attr::factor]);
  return nullptr;
}

struct Decomposition {
  OpType type;
  Value* (*make)(Builder& builder, Value* x, const Attributes& attrs);
};

using B = Builder&;
using A = const Attributes&;
constexpr std::array kDecompositions = std::to_array<Decomposition>({
    {ops::abs, [](B b, Value* x, A) { return magnitude(b, x); }},
    {ops::ceil, [](B b, Value* x, A) { return negated(b, floored(b, negated(b, x))); }},
    {ops::clip, [](B b, Value* x, A a) { return clip(b, x, a[attr::min], a[attr::max]); }},
    {ops::elu, [](B b, Value* x, A a) { return elu(b, x, a[attr::alpha]); }},
    {ops::erf, [](B b, Value* x, A) { return b.scale(normal_cdf(b, b.scale(x, std::numbers::sqrt2)), 2, -1); }},
    {ops::floor, [](B b, Value* x, A) { return floored(b, x); }},
    {ops::gelu, [](B b, Value* x, A a) { return gelu(b, x, a[attr::approximate]); }},
    {ops::log, [](B b, Value* x, A) { return logarithm(b, x); }},
    {ops::mish, [](B b, Value* x, A a) { return mish(b, x, a[attr::threshold]); }},
    {ops::reciprocal, [](B b, Value* x, A) { return power(b, x, -1); }},
    {ops::round, [](B b, Value* x, A a) { return a[attr::to_even] ? rounded_to_even(b, x) : rounded(b, x); }},
    {ops::rsqrt, [](B b, Value* x, A) { return power(b, x, -0.5); }},
    {ops::selu, [](B b, Value* x, A a) { return b.scale(elu(b, x, a[attr::alpha]), a[attr::scale]); }},
    {ops::sign, [](B b, Value* x, A) { return sign(b, x); }},
    {ops::softplus, [](B b, Value* x, A a) { return softplus(b, x, a[attr::beta], a[attr::threshold]); }},
    {ops::softsign, [](B b, Value* x, A) { return b.quotient(x, b.scale(magnitude(b, x), 1, 1)); }},
    {ops::sqrt, [](B b, Value* x, A) { return power(b, x, 0.5); }},
    {ops::square, [](B b, Value* x, A) { return squared(b, x); }},
    {ops::swish, [](B b, Value* x, A a) { return b.product(x, logistic(b, b.scale(x, a[attr::beta]))); }},
    // The runtime's own is NaN above 44, and cannot be fused.
    {ops::tanh, [](B b, Value* x, A) { return b.scale(logistic(b, b.scale(x, 2)), 2, -1); }},
});

}  // namespace

bool lower_activations(Rewriter& rewriter, Op& op) {
  if (!has_trait(&op, Trait::kPointwise)) return false;
  const auto decomposition = std::ranges::find(kDecompositions, op.type, &Decomposition::type);
  Value* result = decomposition != kDecompositions.end() ? decomposition->make(rewriter, op.input(), op.attrs)
                                                         : respelled(rewriter, op);
  return result && rewriter.replace(op, result);
}

}  // namespace pdopt::paddlejs
