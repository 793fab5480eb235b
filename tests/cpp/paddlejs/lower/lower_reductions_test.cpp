#include "support.h"

namespace pdopt::testing {

TEST(LowerReductions, AnArgMinIsTheArgMaxOfTheNegative) {
  expect_rewrite("lower-reductions", R"(
    input %x : float32[2,4]
    %y = arg_min(%x, axis=1)
    output y = %y)",
                 R"(
    input %x : float32[2,4]
    %negative = scale(%x, scale=-1)
    %y = arg_max(%negative, axis=1)
    output y = %y)");
}

TEST(LowerReductions, ASumOverOneKeptAxisIsTheRuntimesOwn) {
  expect_no_rewrite("lower-reductions", R"(
    input %x : float32[1,2,3,4]
    %y = reduce_sum(%x, dim=[1], keep_dim=true)
    output y = %y)");
}

}  // namespace pdopt::testing
