// Defines an op that turns each value of X into one value, from its formula.
#pragma once

#include <algorithm>
#include <array>

#include "ops/family.h"

namespace pdopt {

inline constexpr Trait kActivation = Trait::kPointwise | Trait::kFreeOfSizes;

// The op's attributes, in the order of their declaration.
template <typename Real = double>
using Parameters = std::array<Real, 3>;

template <typename Real>
Parameters<Real> parameters_of(const Call& call) {
  Parameters<Real> parameters{};
  size_t count = 0;
  for (const auto& [name, value] : call.attrs) parameters.at(count++) = static_cast<Real>(call.attrs.get_or(name, 0.0));
  return parameters;
}

// A float32 tensor is computed in `Real`, and any other in double.
template <auto formula, typename Real = double>
Status apply_formula(const Call& call, std::span<Tensor> results) {
  const Tensor& x = call.tensor();
  if (x.dtype() == DType::kFloat32 && results[0].dtype() == DType::kFloat32) {
    const Parameters<Real> parameters = parameters_of<Real>(call);
    const std::span<const float> values = x.floats();
    float* out = results[0].mutable_floats().data();
    for (const float value : values) *out++ = static_cast<float>(formula(Real{value}, parameters));
  } else {
    const Parameters<> parameters = parameters_of<double>(call);
    for (int64_t i = 0; i < x.size(); ++i) results[0].set(i, formula(x.at(i), parameters));
  }
  return kOk;
}

template <typename Real>
Real bounded(Real x, std::type_identity_t<Real> low, std::type_identity_t<Real> high) {
  return std::min(std::max(x, low), high);
}

}  // namespace pdopt
