#include "support.h"

namespace pdopt::testing {

TEST(LowerForOldRuntime, ABiasLeavesATransposedConvolution) {
  expect_rewrite("lower-for-old-runtime", R"(
    input %x : float32[1,1,2,2]
    weight %filter : float32[1,2,1,1] = [1, 2]
    weight %bias : float32[2] = [3, 4]
    %y = conv2d_transpose(%x, Filter=%filter, Bias=%bias)
    output y = %y)",
                 R"(
    input %x : float32[1,1,2,2]
    weight %filter : float32[1,2,1,1] = [1, 2]
    weight %bias : float32[1,2,1,1] = [3, 4]
    %product = conv2d_transpose(%x, Filter=%filter)
    %y = elementwise_add(%product, Y=%bias)
    output y = %y)");
}

TEST(LowerForOldRuntime, ATallFactorIsLaidFlat) {
  expect_rewrite("lower-for-old-runtime", R"(
    input %x : float32[1,1,3,2]
    weight %factor : float32[1,1,3,1] = [1, 2, 3]
    %y = elementwise_mul(%x, Y=%factor)
    output y = %y)",
                 R"(
    input %x : float32[1,1,3,2]
    weight %factor : float32[1,1,1,3] = [1, 2, 3]
    %turned = transpose2(%x, axis=[0,1,3,2])
    %product = elementwise_mul(%turned, Y=%factor)
    %y = transpose2(%product, axis=[0,1,3,2])
    output y = %y)");
}

TEST(LowerForOldRuntime, AFactorForEachChannelSuitsIt) {
  expect_no_rewrite("lower-for-old-runtime", R"(
    input %x : float32[1,2,3,2]
    weight %factor : float32[1,2,1,1] = [1, 2]
    %y = elementwise_mul(%x, Y=%factor)
    output y = %y)");
}

}  // namespace pdopt::testing
