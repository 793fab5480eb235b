// The passes that find swish, GELU, layer norm and squeeze-and-excite where they are spelled out.
#include "support.h"

namespace pdopt::testing {

TEST(RecognizeSwish, FindsItWithAFactorInside) {
  expect_rewrite("recognize-swish", R"(
    input %x : float32[4]
    %steeper = scale(%x, scale=1.5)
    %gate = sigmoid(%steeper)
    %y = elementwise_mul(%gate, Y=%x)
    output y = %y)",
                 R"(
    input %x : float32[4]
    %y = swish(%x, beta=1.5)
    output y = %y)");
}

TEST(RecognizeSwish, AShiftedGateIsSomethingElse) {
  expect_no_rewrite("recognize-swish", R"(
    input %x : float32[4]
    %shifted = scale(%x, bias=1)
    %gate = sigmoid(%shifted)
    %y = elementwise_mul(%x, Y=%gate)
    output y = %y)");
}

TEST(RecognizeGelu, FindsItWithErfAndKeepsAMissingHalf) {
  expect_rewrite("recognize-gelu", R"(
    input %x : float32[8]
    %inside = scale(%x, scale=0.70710678)
    %curve = erf(%inside)
    %gate = scale(%curve, bias=1)
    %y = elementwise_mul(%x, Y=%gate)
    output y = %y)",
                 R"(
    input %x : float32[8]
    %gelu = gelu(%x)
    %y = scale(%gelu, scale=2)
    output y = %y)");
}

TEST(RecognizeGelu, FindsItWithTanh) {
  expect_rewrite("recognize-gelu", R"(
    input %x : float32[8]
    %cube = pow(%x, factor=3)
    %small = scale(%cube, scale=0.044715)
    %sum = elementwise_add(%x, Y=%small)
    %inside = scale(%sum, scale=0.79788456)
    %curve = tanh(%inside)
    %gate = scale(%curve, bias=1)
    %half = scale(%x, scale=0.5)
    %y = elementwise_mul(%half, Y=%gate)
    output y = %y)",
                 R"(
    input %x : float32[8]
    %y = gelu(%x, approximate=true)
    output y = %y)");
}

TEST(RecognizeGelu, AnotherSlopeIsSomethingElse) {
  expect_no_rewrite("recognize-gelu", R"(
    input %x : float32[8]
    %inside = scale(%x, scale=0.707)
    %curve = erf(%inside)
    %gate = scale(%curve, bias=1)
    %y = elementwise_mul(%x, Y=%gate)
    output y = %y)");
}

std::string spelled_layer_norm(std::string_view axes_of_variance) {
  return cat(R"(
    input %x : float32[2,3,3]
    weight %w : float32[3] = [1, 2, 3]
    weight %b : float32[3] = [4, 5, 6]
    %mean = reduce_mean(%x, dim=[-1], keep_dim=true)
    %centred = elementwise_sub(%x, Y=%mean)
    %squares = pow(%centred, factor=2)
    %variance = reduce_mean(%squares, keep_dim=true, dim=)",
             axes_of_variance, R"()
    %guarded = scale(%variance, bias=0.25)
    %deviation = sqrt(%guarded)
    %standard = elementwise_div(%centred, Y=%deviation)
    %scaled = elementwise_mul(%w, Y=%standard)
    %y = elementwise_add(%scaled, Y=%b)
    output y = %y)");
}

TEST(RecognizeLayerNorm, FindsItWithItsWeights) {
  expect_rewrite("recognize-layer-norm", spelled_layer_norm("[2]"), R"(
    input %x : float32[2,3,3]
    weight %w : float32[3] = [1, 2, 3]
    weight %b : float32[3] = [4, 5, 6]
    %y = layer_norm(%x, Scale=%w, Bias=%b, epsilon=0.25, begin_norm_axis=2)
    output y = %y)");
}

TEST(RecognizeLayerNorm, MeansOverDifferentAxesAreSomethingElse) {
  expect_no_rewrite("recognize-layer-norm", spelled_layer_norm("[1,2]"));
}

TEST(RecognizeSqueezeExcite, TurnsTheMeanIntoAPool) {
  const auto graph_with = [](std::string_view squeeze) {
    return cat("input %x : float32[1,2,3,3]\nweight %w : float32[1,2,1,1] = [1, 2]\n%mean = ", squeeze,
               "\n%y = conv2d(%mean, Filter=%w)\noutput y = %y");
  };
  expect_rewrite("recognize-squeeze-excite", graph_with("reduce_mean(%x, dim=[2,3], keep_dim=true)"),
                 graph_with(R"(pool2d(%x, pooling_type="avg", global_pooling=true))"));
  expect_no_rewrite("recognize-squeeze-excite", graph_with("reduce_mean(%x, dim=[3], keep_dim=true)"));
}

}  // namespace pdopt::testing
