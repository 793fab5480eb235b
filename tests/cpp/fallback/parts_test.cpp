#include "fallback/manifest.h"
#include "fallback/part.h"
#include "support.h"

namespace pdopt::testing {
namespace {

using Stages = std::vector<std::string>;

Stages tensors_by_stage(const fallback::Placement& placement) {
  Stages stages;
  for (const std::vector<const Op*>& ops : placement.stages()) {
    Names names;
    for (const Op* op : ops) names.push_back(op->result()->name);
    stages.push_back(cat(names));
  }
  return stages;
}

// Two products of square matrices, with a sine between them that is kept from the GPU.
struct ProductsAroundSine {
  explicit ProductsAroundSine(int64_t side)
      : graph(graph_of(cat("input %x : float32[", side, ",", side, R"(]
          %a = matmul_v2(%x, Y=%x)
          %b = sin(%a)
          %c = matmul_v2(%b, Y=%a)
          output y = %c)"))),
        placement(graph) {
    placement.keep_from_gpu(*graph.sorted_ops()[1]);
    placement.arrange();
  }

  Graph graph;
  fallback::Placement placement;
};

}  // namespace

TEST(Fallback, StagesTakeTurnsOnTheCpuAndTheGpu) {
  EXPECT_EQ(tensors_by_stage(ProductsAroundSine(512).placement), (Stages{"", "a", "b", "c", ""}));
}

TEST(Fallback, LittleWorkIsNotWorthAnotherTripToTheGpu) {
  EXPECT_EQ(tensors_by_stage(ProductsAroundSine(8).placement), (Stages{"", "a", "b, c"}));
}

TEST(Fallback, APartTakesWhatEarlierOnesGive) {
  const ProductsAroundSine model(512);
  const Result<fallback::Part> first = fallback::extract_part(model.graph, model.placement, 1);
  const Result<fallback::Part> second = fallback::extract_part(model.graph, model.placement, 2);
  const Result<fallback::Part> third = fallback::extract_part(model.graph, model.placement, 3);
  ASSERT_TRUE(first && second && third);
  EXPECT_TRUE(first->is_on_gpu && !second->is_on_gpu && third->is_on_gpu);
  EXPECT_TRUE(second->inputs == first->outputs);
  EXPECT_EQ(third->inputs.size(), 2);
  EXPECT_EQ(third->graph.inputs().size(), 1);  // The runtime feeds only one, so the two are joined.
}

TEST(Fallback, EachPartGetsItsOwnWeightsBackFromTheChunks) {
  const NamedType tensor{"x", {DType::kFloat32, {1}}};
  const auto part_with = [&](std::string_view weights) {
    return fallback::StoredPart{false, "a graph", {tensor}, {tensor}, {"", {Bytes::copy_of(weights)}}};
  };
  const OutputFiles files =
      fallback::write_manifest({{tensor}, {{"y", "x"}}, {part_with("aaaabbbbcccc"), part_with("dddd")}}, 8);
  ASSERT_EQ(files.size(), 3);
  const Result<rapidjson::Document> json = parse_json(files.front().joined().text());
  const Result<fallback::Manifest> read = fallback::read_manifest(*json, "model.json", as_input(files));
  ASSERT_TRUE(read);
  EXPECT_EQ(read->parts[0].weights.joined().text(), "aaaabbbbcccc");
  EXPECT_EQ(read->parts[1].weights.joined().text(), "dddd");
}

}  // namespace pdopt::testing
