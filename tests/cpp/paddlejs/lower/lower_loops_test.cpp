#include "support.h"

namespace pdopt::testing {

TEST(LowerLoops, ACountedLoopIsUnrolled) {
  expect_rewrite("lower-loops", R"(
    input %x : float32[2]
    weight %yes : bool[1] = 1
    %y = loop(Condition=%yes, %x) {
      input %x : float32[2]
      weight %no : bool[1] = 0
      %next = relu(%x)
      output goes_on = %no
      output next = %next
    }
    output y = %y)",
                 R"(
    input %x : float32[2]
    %y = relu(%x)
    output y = %y)");
}

TEST(LowerLoops, ALoopThatTheInputEndsStays) {
  expect_no_rewrite("lower-loops", R"(
    input %x : float32[1]
    weight %yes : bool[1] = 1
    %y = loop(Condition=%yes, %x) {
      input %x : float32[1]
      weight %limit : float32[1] = 3
      %next = scale(%x, bias=1)
      %goes_on = less_than(%next, Y=%limit)
      output goes_on = %goes_on
      output next = %next
    }
    output y = %y)");
}

}  // namespace pdopt::testing
