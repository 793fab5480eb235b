#include "support.h"

namespace pdopt::testing {

TEST(PruneSizeTensors, AKnownSizeBecomesAnAttribute) {
  expect_rewrite("prune-size-tensors", R"(
    input %x : float32[2,3]
    input %like : float32[3,2]
    %size = shape(%like)
    %y = reshape2(%x, Shape=%size)
    output y = %y)",
                 R"(
    input %x : float32[2,3]
    input %like : float32[3,2]
    %y = reshape2(%x, shape=[3,2])
    output y = %y)");
}

TEST(PruneSizeTensors, ASizeThatIsAnInputStays) {
  expect_no_rewrite("prune-size-tensors", R"(
    input %x : float32[2,3]
    input %size : int32[2]
    %y = reshape2(%x, Shape=%size)
    output y = %y)");
}

}  // namespace pdopt::testing
