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
    %squares = elementwise_mul(%centered, Y=%centered)
    %variance = reduce_mean(%squares, dim=[3], keep_dim=true)
    %guarded = scale(%variance, bias=1e-5)
    %factor = pow(%guarded, factor=-0.5)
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
