#include "harness.h"

#include <algorithm>

#include "driver/commands.h"

namespace pdopt::fuzz {
namespace {

// Evaluating more would be slow by right, and find nothing that a small model does not.
bool is_small(const Node& node) {
  const auto has_few_values = [](const NamedType& tensor) {
    return is_static(tensor.type.shape) && element_count(tensor.type.shape) <= 1024;
  };
  return std::ranges::all_of(node.inputs, has_few_values) && std::ranges::all_of(node.outputs, has_few_values);
}

}  // namespace

void exercise(const File& model, const File& weights) {
  forget_names();
  OutputFiles files{{model.name, {Bytes::copy_of(model.content)}}};
  if (!weights.content.empty()) files.push_back({weights.name, {Bytes::copy_of(weights.content)}});
  Request request{.files = as_input(std::move(files)), .entry = model.name};
  const std::optional<Summary> summary = inspect(request).before;
  if (!summary) return;
  if (std::ranges::all_of(summary->nodes, is_small)) run_evaluator(request);
  check(request);
  for (const bool graph_only : {true, false}) {
    request.read.graph_only = graph_only;
    optimize(request);
  }
  request.format = "onnx";
  request.read.keep_dynamic = true;
  optimize(request);
}

void exercise_joined(std::string_view input, const std::string& model_name, const std::string& weights_name) {
  const size_t end = input.find(kSeparator);
  exercise({model_name, input.substr(0, end)},
           {weights_name, end == std::string_view::npos ? "" : input.substr(end + kSeparator.size())});
}

}  // namespace pdopt::fuzz
