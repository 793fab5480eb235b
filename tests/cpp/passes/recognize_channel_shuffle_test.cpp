#include "support.h"

namespace pdopt::testing {

TEST(RecognizeChannelShuffle, FindsTheThreeOps) {
  expect_rewrite("recognize-channel-shuffle", R"(
    input %x : float32[1,6,2,2]
    %groups = reshape2(%x, shape=[1,2,3,2,2])
    %swapped = transpose2(%groups, axis=[0,2,1,3,4])
    %y = reshape2(%swapped, shape=[1,6,2,2])
    output y = %y)",
                 R"(
    input %x : float32[1,6,2,2]
    %y = shuffle_channel(%x, group=2)
    output y = %y)");
}

TEST(RecognizeChannelShuffle, SwappingOtherAxesIsNoShuffle) {
  expect_no_rewrite("recognize-channel-shuffle", R"(
    input %x : float32[1,6,2,2]
    %groups = reshape2(%x, shape=[1,2,3,2,2])
    %swapped = transpose2(%groups, axis=[0,1,3,2,4])
    %y = reshape2(%swapped, shape=[1,6,2,2])
    output y = %y)");
}

}  // namespace pdopt::testing
