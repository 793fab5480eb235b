#include "support.h"

namespace pdopt::testing {

TEST(LowerSlices, AConcatOfFiveTakesTwo) {
  expect_rewrite("lower-slices", R"(
    input %x : float32[1,1,1,2]
    %y = concat(%x, %x, %x, %x, %x, axis=3)
    output y = %y)",
                 R"(
    input %x : float32[1,1,1,2]
    %two = concat(%x, %x, axis=3)
    %y = concat(%two, %x, %x, %x, axis=3)
    output y = %y)");
}

TEST(LowerSlices, AnEvenSplitIsTheRuntimesOwn) {
  expect_no_rewrite("lower-slices", R"(
    input %x : float32[1,1,1,4]
    %a, %b = split(%x, axis=3, num=2)
    output a = %a
    output b = %b)");
}

}  // namespace pdopt::testing
