#include "passes/validate.h"
#include "support.h"

namespace pdopt::testing {

// x -> relu -> sigmoid, to be broken in one way or another.
class Validate : public ::testing::Test {
 protected:
  std::string breach(TypeCheck types = TypeCheck::kWhole) const {
    const Status valid = validate(graph, types);
    return valid ? "" : valid.problem().message;
  }

  Graph graph = graph_of("input %x : float32[2]  %a = relu(%x)  %b = sigmoid(%a)  output y = %b");
  Op* relu = graph.sorted_ops().front();
  Op* sigmoid = graph.sorted_ops().back();
};

TEST_F(Validate, AcceptsASoundGraph) { EXPECT_EQ(breach(), ""); }

TEST_F(Validate, FindsAMissingUse) {
  relu->result()->uses.clear();
  EXPECT_EQ(breach(), R"(sigmoid (writing "b"): it is missing from the uses of its X)");
}

TEST_F(Validate, FindsAStaleUse) {
  graph.inputs().front()->uses.push_back({sigmoid, 0});
  EXPECT_EQ(breach(), R"("x" lists a use that does not exist)");
}

TEST_F(Validate, FindsACycle) {
  graph.set_operand(relu, 0, sigmoid->result());
  EXPECT_EQ(breach(), R"(relu (writing "a"): it depends on its own result)");
}

TEST_F(Validate, FindsAWrongType) {
  sigmoid->result()->type.dtype = DType::kInt32;
  EXPECT_EQ(breach(), R"(sigmoid (writing "b"): its result is int32[2], but its inputs give float32[2])");
  EXPECT_EQ(breach(TypeCheck::kShapesOnly), "");
  sigmoid->result()->type.shape = {3};
  EXPECT_NE(breach(TypeCheck::kShapesOnly), "");
}

TEST_F(Validate, FindsABlockThatReadsFromOutside) {
  const std::shared_ptr<Graph> block = graph.new_block();
  block->add_output("y", graph.add_weight(Tensor::of_ints({1})));
  relu->blocks = {block};
  EXPECT_EQ(breach(), R"(relu (writing "a"): fetch: its X is not a value of its own block)");
}

TEST_F(Validate, NamesThePassThatBrokeTheGraph) {
  const Pass careless{"drop-uses", "Wrong on purpose.", [](Rewriter&, Op& op) {
                        op.result()->uses.clear();
                        return true;
                      }};
  PassContext context;
  EXPECT_DEATH(simplify(graph, context, {&careless, 1}), "the pass drop-uses broke the graph");
}

}  // namespace pdopt::testing
