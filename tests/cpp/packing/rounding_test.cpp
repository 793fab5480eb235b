#include "packing/rounding.h"

#include "base/half.h"
#include "ops/difference.h"
#include "ops/seeded_input.h"
#include "packing/choose_widths.h"
#include "support.h"

namespace pdopt::testing {
namespace {

StoredTensor packed_as(Width width, const Tensor& weight) {
  return stored_as(width, weight, assumed_use(weight.shape()));
}

Tensor after_packing(Width width, const Tensor& weight) { return expanded(packed_as(width, weight), weight.shape()); }

Tensor row_of_matrix(const Tensor& matrix, int64_t row) {
  const int64_t width = matrix.size() / matrix.shape()[0];
  return Tensor::of_floats({width}, matrix.floats().subspan(row * width, width));
}

// A filter whose second output channel is a million times as faint as the others.
Tensor filter_with_faint_channel() {
  Tensor filter = seeded_input({DType::kFloat32, {4, 8, 3, 3}}, 1);
  for (float& value : filter.mutable_floats().subspan(72, 72)) value *= 1e-6F;
  return filter;
}

}  // namespace

TEST(HalfFloats, RoundToTheNearestAndTiesToEven) {
  EXPECT_EQ(half_bits(1), 0x3C00);
  EXPECT_EQ(half_bits(1 + 0x1p-11F), 0x3C00);
  EXPECT_EQ(half_bits(1 + 0x3p-11F), 0x3C02);
  EXPECT_EQ(half_bits(-0x1p-24F), 0x8001);
  EXPECT_EQ(half_value(half_bits(65519)), kLargestHalf);
  EXPECT_EQ(half_value(half_bits(65520)), INFINITY);
}

TEST(Packing, ValuesThatHalfFloatsHoldAreStoredExactlyAndWithoutScales) {
  const Tensor weight = Tensor::of_floats({2, 2}, std::array{0.5F, -3.0F, 1024.0F, 0.125F});
  EXPECT_EQ(packed_as(Width::kHalf, weight).bytes.size(), 8);
  EXPECT_TRUE(after_packing(Width::kHalf, weight) == weight);
}

TEST(Packing, AFaintChannelKeepsItsPrecision) {
  const Tensor filter = filter_with_faint_channel();
  for (const auto& [width, error] : {std::pair{Width::kHalf, 1e-3}, std::pair{Width::kInt8, 2e-2}}) {
    EXPECT_EQ(packed_as(width, filter).encoding.width, width);
    EXPECT_LT(relative_difference(row_of_matrix(filter, 1), row_of_matrix(after_packing(width, filter), 1)), error);
  }
}

TEST(Packing, ValuesAboveTheLargestHalfGetScales) {
  const Tensor weight = Tensor::of_floats({2, 2}, std::array{1e6F, -2e6F, 3e6F, 4e6F});
  EXPECT_EQ(packed_as(Width::kHalf, weight).encoding.width, Width::kHalf);
  EXPECT_LT(relative_difference(weight, after_packing(Width::kHalf, weight)), 1e-3);
}

TEST(Packing, AWeightWithAnInfinityStaysFloat32) {
  const Tensor mask = Tensor::of_floats({1, 2}, std::array{0.0F, -INFINITY});
  EXPECT_EQ(packed_as(Width::kInt8, mask).encoding.width, Width::kFloat);
  EXPECT_TRUE(after_packing(Width::kInt8, mask) == mask);
}

TEST(Packing, OnlyALayersFactorThatWasMeasuredMayBecomeInt8) {
  EXPECT_EQ(narrowest_for(WeightRole::kFactor, 4096, false), Width::kInt8);
  EXPECT_EQ(narrowest_for(WeightRole::kFactor, 4096, true), Width::kHalf);
  EXPECT_EQ(narrowest_for(WeightRole::kOther, 4096, false), Width::kFloat);
}

}  // namespace pdopt::testing
