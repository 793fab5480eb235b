#include "support.h"

namespace pdopt::testing {

TEST(LowerSoftmax, ALongAxisIsSpelledOut) {
  expect_rewrite("lower-softmax", R"(
    input %x : float32[1,1,1,2000]
    %y = softmax(%x, axis=3)
    output y = %y)",
                 R"(
    input %x : float32[1,1,1,2000]
    %largest = reduce_max(%x, dim=[3], keep_dim=true)
    %shifted = elementwise_sub(%x, Y=%largest)
    %weights = exp(%shifted)
    %lifted = scale(%weights, scale=32768)
    %mean = reduce_mean(%lifted, dim=[3], keep_dim=true)
    %ratio = elementwise_div(%lifted, Y=%mean)
    %y = scale(%ratio, scale=0.0005)
    output y = %y)");
}

TEST(LowerSoftmax, OneWhoseMaximumIsSubtractedIsSafe) {
  expect_no_rewrite("lower-softmax", R"(
    input %x : float32[1,1,1,8]
    %largest = reduce_max(%x, dim=[3], keep_dim=true)
    %shifted = elementwise_sub(%x, Y=%largest)
    %y = softmax(%shifted, axis=3)
    output y = %y)");
}

}  // namespace pdopt::testing
