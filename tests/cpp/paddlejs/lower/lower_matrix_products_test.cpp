#include "support.h"

namespace pdopt::testing {

TEST(LowerMatrixProducts, ABatchTimesOneMatrixIsOneProduct) {
  expect_rewrite("lower-matrix-products", R"(
    input %x : float32[1,2,3,4]
    input %w : float32[1,1,4,5]
    %y = matmul_v2(%x, Y=%w)
    output y = %y)",
                 R"(
    input %x : float32[1,2,3,4]
    input %w : float32[1,1,4,5]
    %rows = reshape2(%x, shape=[1,1,6,4])
    %matrix = reshape2(%w, shape=[4,5])
    %product = matmul_v2(%rows, Y=%matrix)
    %y = reshape2(%product, shape=[1,2,3,5])
    output y = %y)");
}

TEST(LowerMatrixProducts, TwoWholeBatchesAreTheRuntimesOwn) {
  expect_no_rewrite("lower-matrix-products", R"(
    input %x : float32[1,2,3,4]
    input %w : float32[1,2,4,5]
    %y = matmul_v2(%x, Y=%w)
    output y = %y)");
}

}  // namespace pdopt::testing
