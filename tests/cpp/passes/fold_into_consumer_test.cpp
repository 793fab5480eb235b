#include "support.h"

namespace pdopt::testing {

TEST(FoldIntoConsumer, AScaleGoesIntoTheFilterAndTheBias) {
  expect_rewrite("fold-into-consumer", R"(
    input %x : float32[1,1,2,2]
    weight %filter : float32[2,1,1,1] = [1, 2]
    %scaled = scale(%x, scale=3, bias=1)
    %y = conv2d(%scaled, Filter=%filter)
    output y = %y)",
                 R"(
    input %x : float32[1,1,2,2]
    weight %filter : float32[2,1,1,1] = [3, 6]
    weight %bias : float32[2] = [1, 2]
    %y = conv2d(%x, Filter=%filter, Bias=%bias)
    output y = %y)");
}

TEST(FoldIntoConsumer, AShiftCannotReachThePadding) {
  expect_no_rewrite("fold-into-consumer", R"(
    input %x : float32[1,1,2,2]
    weight %filter : float32[2,1,1,1] = [1, 2]
    %shifted = scale(%x, bias=1)
    %y = conv2d(%shifted, Filter=%filter, paddings=[1,1,1,1])
    output y = %y)");
}

}  // namespace pdopt::testing
