#include "support.h"

namespace pdopt::testing {

TEST(MergeGatedSums, TheAdditionShrinksToTheGate) {
  expect_rewrite("merge-gated-sums", R"(
    input %x : float32[1,2,4,4]
    input %gate : float32[1,2,1,1]
    %gated = elementwise_mul(%x, Y=%gate)
    %y = elementwise_add(%x, Y=%gated)
    output y = %y)",
                 R"(
    input %x : float32[1,2,4,4]
    input %gate : float32[1,2,1,1]
    %raised = scale(%gate, bias=1)
    %y = elementwise_mul(%x, Y=%raised)
    output y = %y)");
}

TEST(MergeGatedSums, AGateAsLargeAsTheInputSavesNothing) {
  expect_no_rewrite("merge-gated-sums", R"(
    input %x : float32[1,2,4,4]
    input %gate : float32[1,2,4,4]
    %gated = elementwise_mul(%x, Y=%gate)
    %y = elementwise_add(%x, Y=%gated)
    output y = %y)");
}

}  // namespace pdopt::testing
