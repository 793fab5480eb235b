#include "importer/importer.h"

#include "support.h"

namespace pdopt::testing {
namespace {

OpDesc unary_op(Word type, Name from, Name to, Attributes attrs = {}) {
  return {type, {{"X", {from}}}, {{"Out", {to}}}, std::move(attrs)};
}

// The graph from an input "x" to an output "y", or the id of what stopped it.
std::string imported(const std::vector<OpDesc>& ops, std::optional<TensorType> recorded = {}) {
  Graph graph;
  Importer importer(graph, ops, [&](Name) { return recorded; });
  importer.define("x", graph.add_input("x", {DType::kFloat32, {2, 3}}));
  const auto import = [&]() -> Status {
    for (const size_t index : TRY(importer.schedule({"y"}))) TRY(importer.add(index));
    return importer.finish({"y"});
  };
  const Status done = import();
  return done ? print_graph(graph, TextStyle::kComparable) : std::string(done.problem().id.text());
}

std::string from_x_to_y(std::string_view lines) {
  return print_graph(graph_of(cat("input %x : float32[2,3]\n", lines, "\noutput y = %y")), TextStyle::kComparable);
}

}  // namespace

TEST(Importer, OrdersOpsAndLeavesOutDeadOnes) {
  EXPECT_EQ(imported({unary_op("exp", "a", "y"), unary_op("tanh", "nowhere", "dead"), unary_op("relu", "x", "a")}),
            from_x_to_y("%a = relu(%x)\n%y = exp(%a)"));
}

TEST(Importer, ANameThatIsWrittenInPlaceMeansItsLatestValue) {
  EXPECT_EQ(imported({unary_op("relu", "x", "y"), unary_op("exp", "y", "y"), unary_op("tanh", "y", "y")}),
            from_x_to_y("%a = relu(%x)\n%b = exp(%a)\n%y = tanh(%b)"));
}

TEST(Importer, TakesOtherSpellingsAndDropsBookkeeping) {
  EXPECT_EQ(imported({unary_op("leakyRelu", "x", "y", {{"alpha", 0.5}, {"op_role", 0}})}),
            from_x_to_y("%y = leaky_relu(%x, alpha=0.5)"));
}

TEST(Importer, KeepsAnUnknownAttributeApart) {
  EXPECT_EQ(imported({unary_op("relu", "x", "y", {{"magic", 1}})}), from_x_to_y("%y = relu(%x, ?magic=1)"));
}

TEST(Importer, AnUnknownOpNeedsARecordedType) {
  const std::vector ops{unary_op("my_op", "x", "y")};
  EXPECT_EQ(imported(ops, TensorType{DType::kFloat32, {7}}), from_x_to_y(R"(%y = "my_op"(%x) : Out=float32[7])"));
  EXPECT_EQ(imported(ops), "undefined-tensor");
}

TEST(Importer, RefusesWhatIsNoGraph) {
  EXPECT_EQ(imported({unary_op("relu", "nowhere", "y")}), "undefined-tensor");
  EXPECT_EQ(imported({unary_op("relu", "x", "a")}), "undefined-tensor");
  EXPECT_EQ(imported({unary_op("relu", "y", "a"), unary_op("exp", "a", "y")}), "cycle");
  EXPECT_EQ(imported({{"relu", {{"X", {"x"}}, {"Extra", {"x"}}}, {{"Out", {"y"}}}}}), "invalid-op");
}

}  // namespace pdopt::testing
