#include "support.h"

namespace pdopt::testing {

TEST(FoldThroughJoins, FactorsMoveAheadOfAConcat) {
  expect_rewrite("fold-through-joins", R"(
    input %x : float32[1,1,2,2]
    weight %first : float32[1,1,1,1] = 2
    weight %second : float32[1,1,1,1] = 3
    weight %factors : float32[2,1,1] = [5, 7]
    %a = conv2d(%x, Filter=%first)
    %b = conv2d(%x, Filter=%second)
    %joined = concat(%a, %b, axis=1)
    %y = elementwise_mul(%joined, Y=%factors)
    output y = %y)",
                 R"(
    input %x : float32[1,1,2,2]
    weight %first : float32[1,1,1,1] = 2
    weight %second : float32[1,1,1,1] = 3
    weight %five : float32[1,1,1] = 5
    weight %seven : float32[1,1,1] = 7
    weight %zero : float32[1,1,1] = 0
    weight %nought : float32[1,1,1] = 0
    %a = conv2d(%x, Filter=%first)
    %a_scaled = elementwise_mul(%a, Y=%five)
    %a_shifted = elementwise_add(%a_scaled, Y=%zero)
    %b = conv2d(%x, Filter=%second)
    %b_scaled = elementwise_mul(%b, Y=%seven)
    %b_shifted = elementwise_add(%b_scaled, Y=%nought)
    %y = concat(%a_shifted, %b_shifted, axis=1)
    output y = %y)");
}

TEST(FoldThroughJoins, APartThatNoLayerMakesKeepsThemBehind) {
  expect_no_rewrite("fold-through-joins", R"(
    input %x : float32[1,1,2,2]
    weight %filter : float32[1,1,1,1] = 2
    weight %factors : float32[2,1,1] = [5, 7]
    %a = conv2d(%x, Filter=%filter)
    %joined = concat(%a, %x, axis=1)
    %y = elementwise_mul(%joined, Y=%factors)
    output y = %y)");
}

}  // namespace pdopt::testing
