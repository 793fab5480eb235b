#include "support.h"

namespace pdopt::testing {

TEST(LowerPositions, ARunningSumIsAMatrixProduct) {
  expect_rewrite("lower-positions", R"(
    input %x : float32[3,2]
    %y = cumsum(%x, axis=1)
    output y = %y)",
                 R"(
    input %x : float32[3,2]
    weight %triangle : float32[2,2] = [1, 1, 0, 1]
    %y = matmul_v2(%x, Y=%triangle)
    output y = %y)");
}

TEST(LowerPositions, ComputedPositionsStay) {
  expect_no_rewrite("lower-positions", R"(
    input %x : float32[3,2]
    input %index : int64[1,1]
    %y = gather_nd(%x, Index=%index)
    output y = %y)");
}

}  // namespace pdopt::testing
