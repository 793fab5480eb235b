#include "support.h"

namespace pdopt::testing {
namespace {

// The layers before the pair, with a tensor of this many channels that the pair may take the texture of.
std::string layers_with(int channels) {
  return cat("input %x : float32[1,", channels, ",2,3]\n weight %narrowing : float32[1,", channels, R"(,1,1] = 0.25
    %wide = relu(%x)
    %narrow = conv2d(%wide, Filter=%narrowing))");
}

constexpr const char* kPair = R"(
    weight %first : float32[1,12,2,2] = 2
    weight %second : float32[12,1,2,2] = 3
    %twice = conv2d_transpose(%narrow, Filter=%first, strides=[2,2])
    %active = relu(%twice)
    %y = conv2d_transpose(%active, Filter=%second, strides=[2,2])
    output y = %y)";

}  // namespace

TEST(MergeUpsamplingPairs, BothStepsRunAtTheSmallSize) {
  // Each pixel of a block takes one of the two first taps of its row.
  Ints second;
  for (int pixel = 0; pixel < 16; ++pixel) {
    for (int input = 0; input < 24; ++input) second.push_back(input / 12 == pixel % 4 / 2 ? 3 : 0);
  }
  expect_rewrite("merge-upsampling-pairs", cat(layers_with(48), kPair),
                 cat(layers_with(48), R"(
    weight %first : float32[48,1,1,1] = 2
    weight %first_bias : float32[48] = 0
    weight %second_bias : float32[16] = 0
    weight %second : float32[16,24,1,1] = )",
                     second, R"(
    %taps = conv2d(%narrow, Filter=%first, Bias=%first_bias)
    %active = relu(%taps)
    %blocks = conv2d(%active, Filter=%second, Bias=%second_bias, groups=2)
    %apart = reshape2(%blocks, shape=[4,4,2,3])
    %in_place = transpose2(%apart, axis=[2,0,3,1])
    %y = reshape2(%in_place, shape=[1,1,8,12])
    output y = %y)"));
}

TEST(MergeUpsamplingPairs, NotWhereItWouldTakeMoreMemory) {
  expect_no_rewrite("merge-upsampling-pairs", cat(layers_with(40), kPair));
}

}  // namespace pdopt::testing
