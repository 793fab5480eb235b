#include "support.h"

namespace pdopt::testing {

TEST(LowerSampling, AnEvenAdaptivePoolIsAPlainOne) {
  expect_rewrite("lower-sampling", R"(
    input %x : float32[1,1,4,6]
    %y = pool2d(%x, pooling_type="avg", adaptive=true, ksize=[2,2])
    output y = %y)",
                 R"(
    input %x : float32[1,1,4,6]
    %y = pool2d(%x, pooling_type="avg", ksize=[2,3], strides=[2,3])
    output y = %y)");
}

TEST(LowerSampling, DoublingIsTheRuntimesOwn) {
  expect_no_rewrite("lower-sampling", R"(
    input %x : float32[1,1,4,4]
    %y = nearest_interp_v2(%x, size=[8,8], align_corners=false)
    output y = %y)");
}

}  // namespace pdopt::testing
