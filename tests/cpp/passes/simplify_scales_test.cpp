#include "support.h"

namespace pdopt::testing {

TEST(SimplifyScales, ScalarArithmeticMergesIntoOneScale) {
  expect_rewrite("simplify-scales", R"(
    input %x : float32[4]
    weight %three : float32[1] = 3
    %sum = elementwise_add(%x, Y=%three)
    %y = scale(%sum, scale=2)
    output y = %y)",
                 R"(
    input %x : float32[4]
    %y = scale(%x, scale=2, bias=6)
    output y = %y)");
}

TEST(SimplifyScales, ATinyBiasIsNoIdentity) {
  expect_no_rewrite("simplify-scales", R"(
    input %x : float32[4]
    %y = scale(%x, bias=5e-7)
    output y = %y)");
}

}  // namespace pdopt::testing
