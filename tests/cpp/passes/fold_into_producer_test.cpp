#include "support.h"

namespace pdopt::testing {

TEST(FoldIntoProducer, AScaleGoesIntoTheFilterAndTheBias) {
  expect_rewrite("fold-into-producer", R"(
    input %x : float32[1,1,2,2]
    weight %filter : float32[2,1,1,1] = [1, 2]
    %conv = conv2d(%x, Filter=%filter)
    %y = scale(%conv, scale=3, bias=1)
    output y = %y)",
                 R"(
    input %x : float32[1,1,2,2]
    weight %filter : float32[2,1,1,1] = [3, 6]
    weight %bias : float32[2] = 1
    %y = conv2d(%x, Filter=%filter, Bias=%bias)
    output y = %y)");
}

TEST(FoldIntoProducer, AResultThatIsReadElsewhereStays) {
  expect_no_rewrite("fold-into-producer", R"(
    input %x : float32[1,1,2,2]
    weight %filter : float32[2,1,1,1] = [1, 2]
    %conv = conv2d(%x, Filter=%filter)
    %y = scale(%conv, scale=3, bias=1)
    output y = %y
    output conv = %conv)");
}

}  // namespace pdopt::testing
