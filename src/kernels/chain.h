// Elementwise work, as a chain of links that each value passes through. A chain runs by itself, or on the results of
// another kernel while they are still in the cache.
#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "kernels/rows.h"

namespace pdopt::kernels {

// In the remarks, x is the value that comes down the chain, y is the link's operand and p are its parameters.
enum class Formula : uint8_t {
  kIdentity,
  kAbs,
  kErf,
  kExp,
  kFloor,
  kGelu,
  kGeluByTanh,
  kHardSwish,  // x * clamp(x + p[0], 0, p[1])
  kLeaky,      // x < 0 ? x * p[0] : x
  kMish,
  kReciprocal,
  kRoundToEven,
  kSigmoid,
  kSqrt,
  kSquare,
  kSwish,  // x * sigmoid(p[0] * x)
  kTanh,

  kAdd,
  kSubtract,
  kSubtractFrom,  // y - x
  kMultiply,
  kDivide,
  kDivideInto,  // y / x
  kLarger,
  kSmaller,
  kPrelu,  // x < 0 ? x * y : x
};

constexpr bool takes_operand(Formula formula) { return formula >= Formula::kAdd; }

struct Bounds {
  float low = -std::numeric_limits<float>::infinity();
  float high = std::numeric_limits<float>::infinity();

  bool operator==(const Bounds&) const = default;
};

// clamp(formula(x, y) * factor + bias)
struct Link {
  Formula formula = Formula::kIdentity;
  float parameters[2] = {};
  float factor = 1;
  float bias = -0.0F;  // Unlike a positive zero, this changes no value.
  Bounds bounds;

  Input operand;                    // Its stride is 0 if all rows have the same.
  bool operand_has_columns = true;  // Otherwise a row has one value for all of its columns.

  bool scales() const { return factor != 1 || bias != 0; }
};

using Chain = std::span<const Link>;

// A part of a result. The chain's operands are laid out for the whole result.
struct Region {
  Index first_row = 0;
  Index rows = 0;
  Index first_column = 0;
  Index columns = 0;
};

// Reads the region from `in` and writes it to `out`, which may be the same. An empty chain does nothing.
void apply_chain(Chain chain, Input in, Output out, const Region& region);

// Puts e to the power of each value in its place.
void exponentiate(std::span<float> values);

// What a layer does to each sum before it is stored, and then to the stored values.
struct Finish {
  const float* bias = nullptr;  // Never null. Up to 8 values past its end may be read.
  Bounds bounds;
  Chain chain;
};

}  // namespace pdopt::kernels
