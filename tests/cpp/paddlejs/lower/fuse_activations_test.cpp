#include "support.h"

namespace pdopt::testing {

TEST(FuseActivations, AChainRunsInsideTheOpBeforeIt) {
  expect_rewrite("fuse-activations", R"(
    input %x : float32[1,1,1,4]
    %sum = elementwise_add(%x, Y=%x)
    %gate = sigmoid(%sum)
    %y = scale(%gate, scale=2)
    output y = %y)",
                 R"(
    input %x : float32[1,1,1,4]
    %sum = elementwise_add(%x, Y=%x)
    %gate = fused sigmoid(%sum)
    %y = fused scale(%gate, scale=2)
    output y = %y)");
}

TEST(FuseActivations, AResultThatIsReadElsewhereMustBeStored) {
  expect_no_rewrite("fuse-activations", R"(
    input %x : float32[1,1,1,4]
    %sum = elementwise_add(%x, Y=%x)
    %y = relu(%sum)
    output y = %y
    output sum = %sum)");
}

}  // namespace pdopt::testing
