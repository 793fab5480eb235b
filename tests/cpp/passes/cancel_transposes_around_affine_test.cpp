#include "support.h"

namespace pdopt::testing {

TEST(CancelTransposesAroundAffine, TheFactorsAreTransposedInstead) {
  expect_rewrite("cancel-transposes-around-affine", R"(
    input %x : float32[3,2]
    weight %w : float32[2,1] = [2, 3]
    %there = transpose2(%x, axis=[1,0])
    %scaled = elementwise_mul(%there, Y=%w)
    %y = transpose2(%scaled, axis=[1,0])
    output y = %y)",
                 R"(
    input %x : float32[3,2]
    weight %w : float32[2] = [2, 3]
    %y = elementwise_mul(%x, Y=%w)
    output y = %y)");
}

TEST(CancelTransposesAroundAffine, TransposesThatDoNotUndoEachOtherStay) {
  expect_no_rewrite("cancel-transposes-around-affine", R"(
    input %x : float32[2,2,2]
    weight %w : float32[2,1] = [2, 3]
    %there = transpose2(%x, axis=[0,2,1])
    %scaled = elementwise_mul(%there, Y=%w)
    %y = transpose2(%scaled, axis=[1,0,2])
    output y = %y)");
}

}  // namespace pdopt::testing
