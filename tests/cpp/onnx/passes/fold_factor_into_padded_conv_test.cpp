#include "support.h"

namespace pdopt::testing {

TEST(FoldFactorIntoPaddedConv, OnlyTheShiftIsLeft) {
  expect_rewrite("fold-factor-into-padded-conv", R"(
    input %x : float32[1,1,2,2]
    weight %filter : float32[2,1,1,1] = [1, 2]
    %scaled = scale(%x, scale=4, bias=1)
    %y = conv2d(%scaled, Filter=%filter, paddings=[1,1,1,1])
    output y = %y)",
                 R"(
    input %x : float32[1,1,2,2]
    weight %filter : float32[2,1,1,1] = [4, 8]
    %shifted = scale(%x, bias=0.25)
    %y = conv2d(%shifted, Filter=%filter, paddings=[1,1,1,1])
    output y = %y)");
}

TEST(FoldFactorIntoPaddedConv, ATinyFactorWouldOverflowTheShift) {
  expect_no_rewrite("fold-factor-into-padded-conv", R"(
    input %x : float32[1,1,2,2]
    weight %filter : float32[2,1,1,1] = [1, 2]
    %scaled = scale(%x, scale=1e-30, bias=1)
    %y = conv2d(%scaled, Filter=%filter, paddings=[1,1,1,1])
    output y = %y)");
}

}  // namespace pdopt::testing
