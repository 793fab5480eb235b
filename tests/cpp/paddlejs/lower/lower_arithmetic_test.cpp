#include "support.h"

namespace pdopt::testing {

TEST(LowerArithmetic, TheOperandThatRepeatsGoesSecond) {
  expect_rewrite("lower-arithmetic", R"(
    input %small : float32[1,2,1,1]
    input %large : float32[1,2,3,3]
    %y = elementwise_add(%small, Y=%large)
    output y = %y)",
                 R"(
    input %small : float32[1,2,1,1]
    input %large : float32[1,2,3,3]
    %y = elementwise_add(%large, Y=%small)
    output y = %y)");
}

TEST(LowerArithmetic, ASecondOperandThatRepeatsStays) {
  expect_no_rewrite("lower-arithmetic", R"(
    input %small : float32[1,2,1,1]
    input %large : float32[1,2,3,3]
    %y = elementwise_add(%large, Y=%small)
    output y = %y)");
}

}  // namespace pdopt::testing
