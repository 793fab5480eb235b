#include "support.h"

namespace pdopt::testing {

TEST(SimplifyTransposes, TwoBecomeOne) {
  expect_rewrite("simplify-transposes", R"(
    input %x : float32[2,3,4]
    %once = transpose2(%x, axis=[1,0,2])
    %y = transpose2(%once, axis=[0,2,1])
    output y = %y)",
                 R"(
    input %x : float32[2,3,4]
    %y = transpose2(%x, axis=[1,2,0])
    output y = %y)");
}

TEST(SimplifyTransposes, OneThatMovesValuesStays) {
  expect_no_rewrite("simplify-transposes", R"(
    input %x : float32[2,3]
    %y = transpose2(%x, axis=[1,0])
    output y = %y)");
}

}  // namespace pdopt::testing
