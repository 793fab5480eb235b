#include "support.h"

namespace pdopt::testing {

TEST(LowerConstants, AShapeIsStored) {
  expect_rewrite("lower-constants", R"(
    input %x : float32[2,3]
    %y = shape(%x)
    output y = %y)",
                 R"(
    input %x : float32[2,3]
    weight %y : int32[2] = [2, 3]
    output y = %y)");
}

TEST(LowerConstants, WhatTheRuntimeCanComputeIsLeftToTheOptionalPasses) {
  expect_no_rewrite("lower-constants", R"(
    weight %w : float32[2] = [1, 2]
    %y = relu(%w)
    output y = %y)");
}

}  // namespace pdopt::testing
