// What to evaluate a graph on. The picture goes to the main input. An input that describes the picture, such as a
// detector's `im_shape` or `scale_factor`, says that it was not resized, and any other gets generated values too.
#pragma once

#include "ir/graph.h"
#include "verify/pictures.h"

namespace pdopt {

struct TestInput {
  std::string name;             // For reports: "sample 2", or the kind of picture.
  std::vector<Tensor> tensors;  // In the order of graph.inputs().
};

// Null if the graph has no input.
const Value* main_input(const Graph& graph);
// The shape in which a sample goes to that input.
Result<Shape> fitted_shape(const Shape& sample, const Value& input);
// Refuses a graph that would take too much time or memory to evaluate. The two functions below ask this first.
Status check_effort(const Graph& graph);

// One for each of the user's samples or, if there is none, for each of `pictures`.
Result<std::vector<TestInput>> test_inputs(const Graph& graph, std::span<const Tensor> samples,
                                           std::initializer_list<Picture> pictures = {Picture::kWaves});

// A size that is still open comes from the first sample, or else is a small one that suits most vision models.
Result<TestInput> generated_input(const Graph& graph, std::span<const Tensor> samples, Picture picture,
                                  uint32_t seed = 1);

}  // namespace pdopt
