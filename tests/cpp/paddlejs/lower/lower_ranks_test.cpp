#include "support.h"

namespace pdopt::testing {

TEST(LowerRanks, AnAxisIsCountedAmongFour) {
  expect_rewrite("lower-ranks", R"(
    input %x : float32[2,3]
    %y = softmax(%x, axis=0)
    output y = %y)",
                 R"(
    input %x : float32[2,3]
    %padded = reshape2(%x, shape=[1,1,2,3])
    %soft = softmax(%padded, axis=2)
    %y = reshape2(%soft, shape=[2,3])
    output y = %y)");
}

TEST(LowerRanks, AnOpWithAnOpenSizeIsLeftToBeRefused) {
  expect_no_rewrite("lower-ranks", R"(
    input %x : float32[?,3]
    %y = softmax(%x, axis=0)
    output y = %y)");
}

}  // namespace pdopt::testing
