#include "support.h"

namespace pdopt::testing {

TEST(RecognizeHardSwish, FindsItSpelledWithRelu6) {
  expect_rewrite("recognize-hard-swish", R"(
    input %x : float32[4]
    %shifted = scale(%x, bias=3)
    %gate = relu6(%shifted)
    %y = elementwise_mul(%x, Y=%gate)
    output y = %y)",
                 R"(
    input %x : float32[4]
    %y = hard_swish(%x, scale=1)
    output y = %y)");
}

TEST(RecognizeHardSwish, AGateOnAnotherTensorIsSomethingElse) {
  expect_no_rewrite("recognize-hard-swish", R"(
    input %x : float32[4]
    input %other : float32[4]
    %shifted = scale(%other, bias=3)
    %gate = relu6(%shifted)
    %y = elementwise_mul(%x, Y=%gate)
    output y = %y)");
}

}  // namespace pdopt::testing
