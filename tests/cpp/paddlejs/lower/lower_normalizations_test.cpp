#include "support.h"

namespace pdopt::testing {

TEST(LowerNormalizations, LayerNormIsSpelledOut) {
  expect_rewrite("lower-normalizations", R"(
    input %x : float32[1,1,2,4]
    %y = layer_norm(%x, begin_norm_axis=3)
    output y = %y)",
                 R"(
    input %x : float32[1,1,2,4]
    %mean = reduce_mean(%x, dim=[3], keep_dim=true)
    %centered = elementwise_sub(%x, Y=%mean)
    %rows = reshape2(%centered, shape=[1,2,1,4])
    %squares = matmul_v2(%rows, Y=%rows, trans_y=true)
    %variance = scale(%squares, scale=0.25, bias=1e-5)
    %inverse = pow(%variance, factor=-0.5)
    %factor = reshape2(%inverse, shape=[1,1,2,1])
    %y = elementwise_mul(%centered, Y=%factor)
    output y = %y)");
}

TEST(LowerNormalizations, BatchNormOnImagesIsTheRuntimesOwn) {
  expect_no_rewrite("lower-normalizations", R"(
    input %x : float32[1,2,2,2]
    weight %w : float32[2] = [1, 2]
    %y = batch_norm(%x, Scale=%w, Bias=%w, Mean=%w, Variance=%w)
    output y = %y)");
}

}  // namespace pdopt::testing
