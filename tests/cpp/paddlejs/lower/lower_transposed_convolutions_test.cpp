#include "support.h"

namespace pdopt::testing {

TEST(LowerTransposedConvolutions, UnequalPaddingsBecomeASlice) {
  expect_rewrite("lower-transposed-convolutions", R"(
    input %x : float32[1,2,3,3]
    weight %filter : float32[2,1,2,2] = [1, 2, 3, 4, 5, 6, 7, 8]
    %y = conv2d_transpose(%x, Filter=%filter, paddings=[1,1,0,0])
    output y = %y)",
                 R"(
    input %x : float32[1,2,3,3]
    weight %filter : float32[2,1,2,2] = [1, 2, 3, 4, 5, 6, 7, 8]
    %unpadded = conv2d_transpose(%x, Filter=%filter, output_size=[3,4])
    %y = slice(%unpadded, axes=[2], starts=[1], ends=[3])
    output y = %y)");
}

TEST(LowerTransposedConvolutions, EqualPaddingsAreTheRuntimesOwn) {
  expect_no_rewrite("lower-transposed-convolutions", R"(
    input %x : float32[1,2,3,3]
    weight %filter : float32[2,1,2,2] = [1, 2, 3, 4, 5, 6, 7, 8]
    %y = conv2d_transpose(%x, Filter=%filter, paddings=[1,1,1,1])
    output y = %y)");
}

}  // namespace pdopt::testing
