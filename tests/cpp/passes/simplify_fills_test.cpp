#include "support.h"

namespace pdopt::testing {

TEST(SimplifyFills, AFillOfAFixedShapeNeedsNoInput) {
  expect_rewrite("simplify-fills", R"(
    input %x : float32[2,3]
    %y = fill_any_like(%x, value=1.5)
    output y = %y)",
                 R"(
    input %x : float32[2,3]
    %y = fill_constant(shape=[2,3], value=1.5)
    output y = %y)");
}

TEST(SimplifyFills, AFillOfAnOpenShapeStays) {
  expect_no_rewrite("simplify-fills", R"(
    input %x : float32[?,3]
    %y = fill_any_like(%x, value=1.5)
    output y = %y)");
}

}  // namespace pdopt::testing
