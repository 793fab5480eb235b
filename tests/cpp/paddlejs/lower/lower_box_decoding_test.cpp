#include "support.h"

namespace pdopt::testing {

TEST(LowerBoxDecoding, BoxesWithoutVariancesAreDecodedByArithmetic) {
  expect_rewrite("lower-box-decoding", R"(
    input %x : float32[1,2,4]
    input %priors : float32[2,4]
    %y = box_coder(TargetBox=%x, PriorBox=%priors, code_type="decode_center_size")
    output y = %y)",
                 R"(
    input %x : float32[1,2,4]
    input %priors : float32[2,4]
    %offsets = slice(%x, axes=[2], starts=[0], ends=[2])
    %log_sizes = slice(%x, axes=[2], starts=[2], ends=[4])
    %start = slice(%priors, axes=[1], starts=[0], ends=[2])
    %end = slice(%priors, axes=[1], starts=[2], ends=[4])
    %size = elementwise_sub(%end, Y=%start)
    %from_start = scale(%offsets, bias=0.5)
    %shift = elementwise_mul(%from_start, Y=%size)
    %center = elementwise_add(%shift, Y=%start)
    %growth = exp(%log_sizes)
    %half = scale(%growth, scale=0.5)
    %reach = elementwise_mul(%half, Y=%size)
    %low = elementwise_sub(%center, Y=%reach)
    %high = elementwise_add(%center, Y=%reach)
    %y = concat(%low, %high, axis=2)
    output y = %y)");
}

TEST(LowerBoxDecoding, TheUsualFormIsTheRuntimesOwn) {
  expect_no_rewrite("lower-box-decoding", R"(
    input %x : float32[1,2,4]
    input %priors : float32[2,4]
    input %variances : float32[2,4]
    %y = box_coder(TargetBox=%x, PriorBox=%priors, PriorBoxVar=%variances, code_type="decode_center_size")
    output y = %y)");
}

}  // namespace pdopt::testing
