#include "support.h"

namespace pdopt::testing {

TEST(SimplifyBlocks, ABranchOnAConstantIsInlined) {
  expect_rewrite("simplify-blocks", R"(
    input %x : float32[2]
    weight %no : bool[1] = 0
    %y = branch(Condition=%no, Captured=%x) {
      input %x : float32[2]
      %y = relu(%x)
      output y = %y
    } {
      input %x : float32[2]
      %y = sigmoid(%x)
      output y = %y
    }
    output y = %y)",
                 R"(
    input %x : float32[2]
    %y = sigmoid(%x)
    output y = %y)");
}

TEST(SimplifyBlocks, ALoopThatNeedsAllThatItCarriesStays) {
  expect_no_rewrite("simplify-blocks", R"(
    input %x : float32[1]
    input %limit : float32[1]
    %starts = less_than(%x, Y=%limit)
    %y = loop(Condition=%starts, %x, Captured=%limit) {
      input %x : float32[1]
      input %limit : float32[1]
      %next = scale(%x, bias=1)
      %goes_on = less_than(%next, Y=%limit)
      output goes_on = %goes_on
      output next = %next
    }
    output y = %y)");
}

}  // namespace pdopt::testing
