// The exponential, and the functions that networks build on it, for four values at a time. Each is an object that holds
// its constants, and is right to about 2e-7 of its result. The coefficients are minimax fits.
#pragma once

#include <array>
#include <bit>
#include <limits>

#include "kernels/vector.h"

namespace pdopt::kernels {

template <size_t kTerms>
class Polynomial {
 public:
  // From the constant term up.
  PDOPT_INLINE Polynomial(const std::array<float, kTerms>& coefficients) {
    for (size_t i = 0; i < kTerms; ++i) coefficients_[i] = constant(coefficients[i]);
  }

  PDOPT_INLINE Vector operator()(Vector x) const {
    Vector sum = coefficients_[kTerms - 1];
    for (size_t i = kTerms - 1; i-- > 0;) sum = multiply_add(sum, x, coefficients_[i]);
    return sum;
  }

 private:
  std::array<Vector, kTerms> coefficients_;
};

// e^x = power * (1 + rest), where `power` is a whole power of two.
class ExponentialParts {
 public:
  struct Parts {
    Vector power;
    Vector rest;
  };

  // At the lower bound the power is zero, and at the upper one it is infinity.
  static constexpr float kLowest = -88;
  static constexpr float kHighest = 88.9F;

  // `x` must lie within the bounds.
  PDOPT_INLINE Parts operator()(Vector x) const {
    const Vector shifted = multiply_add(x, log2_e_, rounder_);
    const Vector exponent = shifted - rounder_;
    const Vector r = multiply_add(exponent, minus_ln2_tail_, multiply_add(exponent, minus_ln2_head_, x));
    return {std::bit_cast<Vector>(std::bit_cast<Bits>(shifted) << 23), multiply_add(series_(r), r * r, r)};
  }

 private:
  using Bits = uint32_t __attribute__((vector_size(16)));

  Vector log2_e_ = constant(1.44269504F);
  // Adding this rounds to a whole number, and leaves a float's biased exponent in the lowest bits.
  Vector rounder_ = constant(0x1.8p23F + 127);
  // The head has so few bits that its product with an exponent is exact.
  Vector minus_ln2_head_ = constant(-0x1.62e4p-1F);
  Vector minus_ln2_tail_ = constant(-0x1.7f7d1cp-20F);
  Polynomial<5> series_{{0.499999982F, 0.166665436F, 0.0416671999F, 0.00836652256F, 0.00138825223F}};
};

class Exponential {
 public:
  PDOPT_INLINE Vector operator()(Vector x) const {
    const auto [power, rest] = parts_(clamped(x, lowest_, highest_));
    return power * (one_ + rest);
  }

  // numerator / (1 + e^-x)
  PDOPT_INLINE Vector logistic(Vector numerator, Vector x) const {
    const auto [power, rest] = parts_(clamped(-x, lowest_, highest_));
    return numerator / multiply_add(power, one_ + rest, one_);
  }

 private:
  ExponentialParts parts_;
  Vector lowest_ = constant(ExponentialParts::kLowest);
  Vector highest_ = constant(ExponentialParts::kHighest);
  Vector one_ = constant(1);
};

class Tanh {
 public:
  // Through e^2x - 1, which keeps its digits near zero.
  PDOPT_INLINE Vector operator()(Vector x) const {
    const auto [power, rest] = parts_(clamped(x + x, -flat_, flat_));
    const Vector above_one = multiply_add(power, rest, power - one_);
    return above_one / (above_one + two_);
  }

 private:
  ExponentialParts parts_;
  Vector flat_ = constant(20);
  Vector one_ = constant(1);
  Vector two_ = constant(2);
};

class Erf {
 public:
  // From here on the function is 1 in a float.
  static constexpr float kFlat = 3.8F;

  PDOPT_INLINE Vector operator()(Vector x) const {
    const Vector within = clamped(x, minus_flat_, flat_);
    const Vector square = within * within;
    return within * numerator_(square) / denominator_(square);
  }

 private:
  Vector flat_ = constant(kFlat);
  Vector minus_flat_ = constant(-kFlat);
  Polynomial<5> numerator_{{1.12837895F, 0.289372928F, 0.0638039965F, 0.00746470507F, 0.00027149513F}};
  Polynomial<6> denominator_{{1, 0.58977725F, 0.153168504F, 0.0224416829F, 0.00188084244F, 1.62229241e-05F}};
};

}  // namespace pdopt::kernels
