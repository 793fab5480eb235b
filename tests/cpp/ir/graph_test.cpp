#include "base/json.h"
#include "support.h"

namespace pdopt::testing {

TEST(Graph, KeepsUsesRightThroughReplacementAndErasure) {
  Sketch s({2});
  Value* relu = s.apply(ops::relu, s.x);
  Value* sum = s.sum(relu, relu);
  s.own.add_output("y", sum);
  s.own.replace_uses(relu, s.x);
  s.own.erase_if_unused(relu->producer);
  EXPECT_TRUE(relu->producer->erased);
  EXPECT_EQ(s.x->uses.size(), 2U);
  EXPECT_EQ(print_graph(s.own),
            "input %x : float32[2]\n%#0 = elementwise_add(%x, Y=%x) : float32[2]\noutput y = %#0\n");
}

TEST(Graph, SortsSimplifiesAndErasesALongChainWithoutRecursion) {
  Sketch s({2});
  Value* last = s.x;
  for (int i = 0; i < 20'000; ++i) last = s.apply(i % 2 == 0 ? ops::sigmoid : ops::assign, last);
  s.simplified(last);
  EXPECT_EQ(s.own.sorted_ops().size(), 10'000U);
  s.own.clear_outputs();
  s.own.erase_unused_ops();
  EXPECT_TRUE(s.x->uses.empty());
}

TEST(Shape, CountsSaturateAndLimitsRefuse) {
  EXPECT_GT(element_count(Shape{INT64_MAX, INT64_MAX}), int64_t{1} << 40);
  EXPECT_FALSE(check_shape_limits({1 << 16, 1 << 16}));
  EXPECT_FALSE(check_shape_limits({0, 1 << 16, 1 << 16}));
  EXPECT_FALSE(check_shape_limits(Shape(10, 1)));
  EXPECT_TRUE(check_shape_limits({kUnknown, 3}));
}

TEST(Attribute, ConvertsOnlyWithoutLoss) {
  EXPECT_EQ(Attribute(2.0).converted_like(0), Attribute(2));
  EXPECT_EQ(Attribute(3).converted_like(Ints{}), Attribute(Ints{3}));
  EXPECT_EQ(Attribute(2.5).converted_like(0), std::nullopt);
  EXPECT_EQ(Attribute("1").converted_like(0), std::nullopt);
}

TEST(Json, WritesWhatJavaScriptCanParse) {
  const Result<rapidjson::Document> json = parse_json("\xEF\xBB\xBF{\"b\": NaN, \"a\": [-Infinity]}");
  ASSERT_TRUE(json);
  EXPECT_EQ(JsonWriter().value(*json).text(), R"({"b":null,"a":[-1.7976931348623157e308]})");
  EXPECT_EQ(parse_json(std::string(100'000, '[')).problem().id.text(), "limit-exceeded");
}

}  // namespace pdopt::testing
