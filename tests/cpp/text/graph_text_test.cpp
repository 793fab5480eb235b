#include "support.h"
#include "text/parse_graph.h"

namespace pdopt::testing {

TEST(GraphText, ParsesBackToTheSameText) {
  const std::string text = R"(input %x : float32[?0,2]
weight %"w 1" : float32[2] = [0.1, -0]
%y = elementwise_add(%x, Y=%"w 1", ?mystery={"a":[1]}) : float32[?0,2]
%y#1 = fused scale(%y, scale=0.30000000000000004, bias=-inf) : float32[?0,2]
%#0, %#1 = split(%y#1, axis=1, num=2) : float32[?0,1], float32[?0,1]
weight %large : float32[8,8]
weight %same : int64[100] = 7
%mine = "my_op"(%#1, Table=%large, Table=%same, mode="a)b", sizes=[1.5,2.0]) : Y=int32[?1]
output "the answer" = %mine
)";
  EXPECT_EQ(print_graph(graph_of(text)), text);
}

TEST(GraphText, NestsBlocks) {
  const std::string text = R"(input %x : float32[?0]
%y = "choose"(%x) : Out=float32[?0] {
  input %x : float32[?0]
  %y = "repeat"(%x) : Out=float32[?0] {
    input %a : float32[?0]
    output next = %a
  }
  output y = %y
} {
  weight %w : float32[2] = [1, 2]
  output y = %w
}
output y = %y
)";
  EXPECT_EQ(print_graph(graph_of(text)), text);
}

TEST(GraphText, PrintsAModelSoThatItParses) {
  Request request = example_request();
  request.prints_graph = true;
  const std::string text = inspect(request).graph.value_or("");
  EXPECT_TRUE(text.starts_with("input %image : float32[1,3,")) << text;
  EXPECT_EQ(print_graph(graph_of(text)), text);
}

TEST(GraphText, SaysWhatIsWrongAndOnWhichLine) {
  const auto problem_in = [](std::string_view line) {
    const Result<Graph> graph = parse_graph(cat("input %x : float32[2]  // A comment.\n", line));
    return graph ? "" : graph.problem().message;
  };
  EXPECT_EQ(problem_in("%y = rleu(%x)"), R"(line 2: there is no op "rleu")");
  EXPECT_EQ(problem_in("%x = relu(%x)"), R"(line 2: "x" is defined twice)");
  EXPECT_EQ(problem_in("%y = relu(%x) : float32[3]"), "line 2: the result is float32[2]");
  EXPECT_EQ(problem_in("%y = relu(%x"), R"(line 2: expected "=")");
  EXPECT_EQ(problem_in("weight %w : float32[2] = [1]"), "line 2: the values do not fit [2]");
  EXPECT_EQ(problem_in(R"(%y = "op"() : float32[2] { output y = %x })"),
            R"(line 2: "x" is not defined before this, in the same block)");
}

}  // namespace pdopt::testing
