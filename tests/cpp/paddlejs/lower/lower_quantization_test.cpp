#include "support.h"

namespace pdopt::testing {

TEST(LowerQuantization, WeightsBecomeFloats) {
  expect_rewrite("lower-quantization", R"(
    input %x : float32[2]
    weight %codes : int8[2] = [-3, 4]
    weight %step : float32[1] = 0.5
    %factors = from_int8(%codes, Step=%step)
    %y = elementwise_mul(%x, Y=%factors)
    output y = %y)",
                 R"(
    input %x : float32[2]
    weight %factors : float32[2] = [-1.5, 2]
    %y = elementwise_mul(%x, Y=%factors)
    output y = %y)");
}

TEST(LowerQuantization, PlainRoundingIsLeftToTheActivations) {
  expect_no_rewrite("lower-quantization", R"(
    input %x : float32[4]
    %y = round(%x, to_even=true)
    output y = %y)");
}

}  // namespace pdopt::testing
