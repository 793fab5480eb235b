#include "passes/passes.h"
#include "support.h"

namespace pdopt::testing {

TEST(PruneSizeTensors, AKnownSizeBecomesAnAttribute) {
  expect_rewrite("prune-size-tensors", R"(
    input %x : float32[2,3]
    input %like : float32[3,2]
    %size = shape(%like)
    %y = reshape2(%x, Shape=%size)
    output y = %y)",
                 R"(
    input %x : float32[2,3]
    input %like : float32[3,2]
    %y = reshape2(%x, shape=[3,2])
    output y = %y)");
}

TEST(PruneSizeTensors, ASizeThatIsAnInputStays) {
  expect_no_rewrite("prune-size-tensors", R"(
    input %x : float32[2,3]
    input %size : int32[2]
    %y = reshape2(%x, Shape=%size)
    output y = %y)");
}

// As when folding finds the values of a size after the op that reads it has been checked without them.
TEST(PruneSizeTensors, ASizeThatIsKnownLateIsCheckedBeforeItBecomesAnAttribute) {
  Graph graph = graph_of(R"(
    input %x : float32[2,3]
    input %counts : int64[2]
    %y = tile(%x, RepeatTimes=%counts)
    output y = %y)");
  Op& tile = *graph.sorted_ops().front();
  graph.inputs()[1]->inferred_values = Tensor::of_ints({2, -4});
  PassContext context;
  Rewriter rewriter(graph, context);
  EXPECT_FALSE(prune_size_tensors(rewriter, tile));
  EXPECT_EQ(graph.sorted_ops(), std::vector{&tile});

  graph.inputs()[1]->inferred_values = Tensor::of_ints({2, 4});
  simplify(graph, context);
  EXPECT_EQ(graph.outputs().front()->input()->producer->attrs[attr::repeat_times], (Ints{2, 4}));
}

}  // namespace pdopt::testing
