#include "support.h"

namespace pdopt::testing {

TEST(LowerTypes, ACastToIntegersOnlyTruncates) {
  expect_rewrite("lower-types", R"(
    input %x : float32[4]
    %large = scale(%x, scale=10)
    %y = cast(%large, out_dtype=2)
    output y = %y)",
                 R"(
    input %x : float32[4]
    %large = scale(%x, scale=10)
    %y = trunc(%large)
    output y = %y)");
}

TEST(LowerTypes, FloatArithmeticStays) {
  expect_no_rewrite("lower-types", R"(
    input %x : float32[4]
    %y = elementwise_mul(%x, Y=%x)
    output y = %y)");
}

TEST(LowerTypes, ARangeWhoseEndIsNoFloatStays) {
  expect_no_rewrite("lower-types", R"(
    input %x : float32[4]
    %y = range(end=16777223, dtype=3)
    output y = %y)");
}

}  // namespace pdopt::testing
