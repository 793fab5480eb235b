// The engine against the evaluator. The evaluator's pools, resizes, reductions and softmax share no code with the
// engine's, so these are also the tests of those kernels.
#include "engine/engine.h"

#include <random>

#include "engine/random_graph.h"
#include "ops/evaluator.h"
#include "ops/seeded_input.h"
#include "support.h"

namespace pdopt::testing {
namespace {

// One engine runs the graph at each size in turn. Every open size is that size.
void expect_as_evaluator(std::string_view text, const Ints& sizes = {5}) {
  const Graph graph = graph_of(text);
  const Result<std::unique_ptr<engine::Engine>> engine = engine::Engine::open(graph_of(text));
  ASSERT_TRUE(engine) << engine.problem().message;
  for (const int64_t size : sizes) {
    Tensors inputs;
    for (const Value* input : graph.inputs()) {
      TensorType type = input->type;
      std::ranges::replace_if(type.shape, is_symbol, size);
      inputs.push_back(seeded_input(type, size + inputs.size()));
    }
    const Result<Tensors> wanted = evaluate(graph, inputs);
    ASSERT_TRUE(wanted) << wanted.problem().message << " in\n" << text;
    EXPECT_EQ(mismatch_of(*wanted, (*engine)->run(inputs)), "") << "at size " << size << " in\n" << text;
  }
}

std::string problem_of(std::string_view text, const Tensors& inputs) {
  const Result<Tensors> outputs = (*engine::Engine::open(graph_of(text)))->run(inputs);
  return outputs ? "" : std::string(outputs.problem().id.text());
}

}  // namespace

TEST(Engine, AgreesWithTheEvaluatorOnRandomGraphs) {
  for (uint32_t seed = 0; seed < 400; ++seed) {
    std::minstd_rand random(seed + 1);
    std::string choices(200, 0);
    for (char& choice : choices) choice = static_cast<char>(random() >> 8);
    EXPECT_EQ(try_random_graph(choices), "") << "with the seed " << seed;
  }
}

TEST(Engine, SpreadsOneValueOverAShapeThatEndsInOne) {
  expect_as_evaluator(
      "input %x : float32[1]\ninput %z : float32[?0,3,1]\n%y = elementwise_max(%x, Y=%z)\noutput y = %y");
  expect_as_evaluator(
      "input %x : float32[1]\ninput %z : float32[?0,1]\n%m = elementwise_max(%x, Y=%z)\n"
      "%y = concat(%m, %z, axis=1)\noutput y = %y");
}

TEST(Engine, IsRightAroundEachVectorAndEachPartOfALongSum) {
  for (const std::string_view op : {
           "softmax(%x, axis=3)",
           "softmax(%x, axis=1)",
           "layer_norm(%x, begin_norm_axis=3)",
           "reduce_mean(%x, dim=[3])",
           "reduce_max(%x, dim=[3])",
           "reduce_sum(%x, dim=[2])",
           "arg_max(%x, axis=3)",
           "arg_max(%x, axis=3, dtype=2)",
       }) {
    expect_as_evaluator(cat("input %x : float32[1,2,3,?0]\n%y = ", op, "\noutput y = %y"),
                        {1, 2, 3, 4, 5, 7, 8, 9, 13, 515});
  }
  for (const std::string_view op : {
           R"(pool2d(%x, pooling_type="max", ksize=[3,3], strides=[2,2], paddings=[1,1,1,1]))",
           R"(pool2d(%x, pooling_type="avg", ksize=[2,3], paddings=[1,0,1,1], exclusive=false))",
           R"(pool2d(%x, pooling_type="avg", global_pooling=true))",
           "nearest_interp_v2(%x, scale=[2.0])",
           "bilinear_interp_v2(%x, size=[4,7], align_corners=false, align_mode=0)",
           "transpose2(%x, axis=[0,2,3,1])",
       }) {
    expect_as_evaluator(cat("input %x : float32[2,?0,3,5]\n%y = ", op, "\noutput y = %y"),
                        {1, 3, 4, 5, 15, 16, 17, 23, 37});
    expect_as_evaluator(cat("input %x : float32[1,5,10,?0]\n%y = ", op, "\noutput y = %y"), {15, 16, 128, 129});
  }
}

TEST(Engine, FindsTheLargestOfASoftmaxWithoutTheOthers) {
  expect_as_evaluator(R"(
    input %x : float32[3,?0]
    %steep = scale(%x, scale=40)
    %shares = softmax(%steep)
    %y = reduce_max(%shares, dim=[1])
    output y = %y)",
                      {1, 3, 4, 21, 600});
}

TEST(Engine, PlansAgainForEachSizeAndReusesEarlierPlans) {
  expect_as_evaluator(R"(
    input %x : float32[1,2,?0,?0]
    %size = shape(%x)
    %flat = flatten2(%x)
    %root = tanh(%flat)
    %y = reshape2(%root, Shape=%size)
    output y = %y
    output size = %size)",
                      {3, 4, 3, 1, 2, 5, 6, 7, 8, 9, 10, 3, 4});
}

TEST(Engine, GoesOnAfterASizeThatDependsOnValues) {
  expect_as_evaluator(R"(
    input %x : float32[?0,3]
    weight %zero : float32[] = 0
    %sums = reduce_sum(%x, dim=[1])
    %is_chosen = greater_than(%sums, Y=%zero)
    %places = where_index(Condition=%is_chosen)
    %rows = gather_nd(%x, Index=%places)
    %count = shape(%rows)
    %turned = transpose2(%rows, axis=[1,0])
    %products = matmul_v2(%x, Y=%turned)
    output products = %products
    output count = %count)",
                      {9, 1, 2, 9});
}

TEST(Engine, AnOperandIsNotTakenFromAConcatThatIsOnlyHalfMade) {
  expect_as_evaluator(R"(
    input %x : float32[1,2,3,3]
    input %other : float32[1,4,3,3]
    %first = tanh(%x)
    %mean = reduce_mean(%first, reduce_all=true, keep_dim=true)
    %moved = elementwise_add(%other, Y=%mean)
    %second = sigmoid(%x)
    %joined = concat(%first, %second, axis=1)
    %y = elementwise_mul(%moved, Y=%joined)
    output y = %y)");
}

constexpr std::string_view kCountingLoop = R"(
    input %x : float32[?0]
    input %limit : float32[1]
    weight %yes : bool[1] = 1
    weight %start : float32[1] = -3
    %count, %y = loop(Condition=%yes, %start, %x, Captured=%x, Captured=%limit) {
      input %turn : float32[1]
      input %sum : float32[?0]
      input %step : float32[?0]
      input %end : float32[1]
      %invariant = sigmoid(%step)
      %next_sum = elementwise_add(%sum, Y=%invariant)
      %next_turn = scale(%turn, bias=1)
      %goes_on = less_than(%next_turn, Y=%end)
      output goes_on = %goes_on
      output turn = %next_turn
      output sum = %next_sum
    }
    output y = %y)";

TEST(Engine, ALoopComputesItsInvariantsAnewInEachRun) { expect_as_evaluator(kCountingLoop, {4, 6, 4, 5}); }

TEST(Engine, RefusesWhatTheEvaluatorRefuses) {
  EXPECT_EQ(problem_of("input %x : float32[?0]\n%y = reshape2(%x, shape=[2,-1])\noutput y = %y",
                       {Tensor({DType::kFloat32, {3}})}),
            "invalid-op");
  EXPECT_EQ(problem_of("input %x : float32[?0]\nweight %i : int64[1] = 7\n%y = gather(%x, Index=%i)\noutput y = %y",
                       {Tensor({DType::kFloat32, {3}})}),
            "invalid-op");
}

}  // namespace pdopt::testing
