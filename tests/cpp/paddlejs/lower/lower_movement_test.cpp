#include "support.h"

namespace pdopt::testing {

TEST(LowerMovement, TheShuffleOfABatchIsATranspose) {
  expect_rewrite("lower-movement", R"(
    input %x : float32[2,6,1,2]
    %y = shuffle_channel(%x, group=2)
    output y = %y)",
                 R"(
    input %x : float32[2,6,1,2]
    %groups = reshape2(%x, shape=[2,2,3,1,2])
    %swapped = transpose2(%groups, axis=[0,2,1,3,4])
    %y = reshape2(%swapped, shape=[2,6,1,2])
    output y = %y)");
}

TEST(LowerMovement, TheShuffleOfOneImageIsTheRuntimesOwn) {
  expect_no_rewrite("lower-movement", R"(
    input %x : float32[1,6,1,2]
    %y = shuffle_channel(%x, group=2)
    output y = %y)");
}

}  // namespace pdopt::testing
