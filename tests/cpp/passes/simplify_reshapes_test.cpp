#include "support.h"

namespace pdopt::testing {

TEST(SimplifyReshapes, AChainBecomesOneReshape) {
  expect_rewrite("simplify-reshapes", R"(
    input %x : float32[2,3,4]
    %flat = flatten2(%x, axis=1)
    %y = unsqueeze2(%flat, axes=[0])
    output y = %y)",
                 R"(
    input %x : float32[2,3,4]
    %y = reshape2(%x, shape=[1,2,12])
    output y = %y)");
}

TEST(SimplifyReshapes, TwoOpenSizesThatMoveCannotBeSpelled) {
  expect_no_rewrite("simplify-reshapes", R"(
    input %x : float32[?,?]
    %y = unsqueeze2(%x, axes=[0])
    output y = %y)");
}

}  // namespace pdopt::testing
