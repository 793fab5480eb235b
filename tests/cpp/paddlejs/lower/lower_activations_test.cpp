#include "support.h"

namespace pdopt::testing {

TEST(LowerActivations, SwishIsAProductWithASigmoid) {
  expect_rewrite("lower-activations", R"(
    input %x : float32[1,1,1,4]
    %y = swish(%x)
    output y = %y)",
                 R"(
    input %x : float32[1,1,1,4]
    %gate = sigmoid(%x)
    %y = elementwise_mul(%x, Y=%gate)
    output y = %y)");
}

TEST(LowerActivations, ReluIsTheRuntimesOwn) {
  expect_no_rewrite("lower-activations", R"(
    input %x : float32[1,1,1,4]
    %y = relu(%x)
    output y = %y)");
}

}  // namespace pdopt::testing
