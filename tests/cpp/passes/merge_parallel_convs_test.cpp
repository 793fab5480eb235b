#include "support.h"

namespace pdopt::testing {

TEST(MergeParallelConvs, TheSmallerKernelGoesIntoTheMiddleOfTheLarger) {
  expect_rewrite("merge-parallel-convs", R"(
    input %x : float32[1,1,5,6]
    weight %point : float32[1,1,1,1] = 10
    weight %square : float32[1,1,3,3] = [1, 2, 3, 4, 5, 6, 7, 8, 9]
    weight %bias : float32[1] = 0.5
    %a = conv2d(%x, Filter=%point, Bias=%bias, strides=[2,2])
    %b = conv2d(%x, Filter=%square, strides=[2,2], paddings=[1,1,1,1])
    %y = elementwise_add(%a, Y=%b)
    output y = %y)",
                 R"(
    input %x : float32[1,1,5,6]
    weight %both : float32[1,1,3,3] = [1, 2, 3, 4, 15, 6, 7, 8, 9]
    weight %bias : float32[1] = 0.5
    %y = conv2d(%x, Filter=%both, Bias=%bias, strides=[2,2], paddings=[1,1,1,1])
    output y = %y)");
}

TEST(MergeParallelConvs, AScaledInputGoesOntoTheDiagonal) {
  expect_rewrite("merge-parallel-convs", R"(
    input %x : float32[1,2,3,3]
    weight %filter : float32[2,2,1,1] = [1, 2, 3, 4]
    %a = conv2d(%x, Filter=%filter)
    %b = scale(%x, scale=10, bias=1)
    %y = elementwise_add(%a, Y=%b)
    output y = %y)",
                 R"(
    input %x : float32[1,2,3,3]
    weight %both : float32[2,2,1,1] = [11, 2, 3, 14]
    weight %bias : float32[2] = 1
    %y = conv2d(%x, Filter=%both, Bias=%bias)
    output y = %y)");
}

TEST(MergeParallelConvs, KernelsThatCrossStayApart) {
  expect_no_rewrite("merge-parallel-convs", R"(
    input %x : float32[1,1,5,6]
    weight %row : float32[1,1,1,3] = [1, 2, 3]
    weight %column : float32[1,1,3,1] = [4, 5, 6]
    %a = conv2d(%x, Filter=%row, paddings=[0,0,1,1])
    %b = conv2d(%x, Filter=%column, paddings=[1,1,0,0])
    %y = elementwise_add(%a, Y=%b)
    output y = %y)");
}

}  // namespace pdopt::testing
