#include "support.h"

namespace pdopt::testing {

TEST(LowerRounding, HalvesGoToTheEvenNumber) {
  expect_rewrite("lower-rounding", R"(
    input %x : float32[4]
    %y = round(%x, to_even=true)
    output y = %y)",
                 R"(
    input %x : float32[4]
    %above = scale(%x, scale=0.5, bias=0.25)
    %down = floor(%above)
    %below = scale(%x, scale=0.5, bias=-0.25)
    %up = ceil(%below)
    %y = elementwise_add(%down, Y=%up)
    output y = %y)");
}

TEST(LowerRounding, RoundingAwayFromZeroIsLeftToTheActivations) {
  expect_no_rewrite("lower-rounding", R"(
    input %x : float32[4]
    %y = round(%x)
    output y = %y)");
}

}  // namespace pdopt::testing
