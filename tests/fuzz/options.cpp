#include "options.h"

#include <algorithm>
#include <array>

#include "base/json.h"

namespace pdopt::fuzz {
namespace {

std::string json_of(const Attribute& value) { return std::string(JsonWriter().value(value).text()); }

}  // namespace

OptionDice::OptionDice(std::string_view input) : random_(std::hash<std::string_view>()(input)) {}

std::string OptionDice::shape_near(const Shape& shape) {
  constexpr size_t kLargestSide = 12;
  Shape sizes = below(16) == 0 ? Shape(below(5) + 1, 1) : shape;
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    const bool changes = !is_known(sizes[axis]) || below(axis < 2 ? 8 : 2) == 0;
    if (changes) sizes[axis] = static_cast<int64_t>(below(kLargestSide)) + 1;
  }
  return json_of(sizes);
}

std::string OptionDice::values_for(const Shape& shape) {
  constexpr std::array kValues{1.0, 0.0, 2.0, -1.0, 0.5, 8.0};
  Floats values(below(8) == 0 ? below(4) + 1 : std::clamp<int64_t>(element_count(shape), 1, 64));
  for (double& value : values) value = kValues[below(kValues.size())];
  return json_of(values);
}

std::string OptionDice::reading(const Summary& model) {
  std::string members;
  if (!model.inputs.empty() && below(2) == 0) {
    const NamedType& input = model.inputs[below(model.inputs.size())];
    members += cat(R"(,"inputShapes":{)", json_of(input.name), ":", shape_near(input.type.shape), "}");
  }
  if (!model.inputs.empty() && below(model.inputs.size() > 1 ? 2 : 16) == 0) {
    const NamedType& input = model.inputs[below(model.inputs.size())];
    members += cat(R"(,"inputValues":{)", json_of(input.name), ":", values_for(input.type.shape), "}");
  }
  std::string outputs;
  for (size_t count = model.nodes.empty() || below(2) == 0 ? 0 : below(3) + 1; count > 0; --count) {
    const Node& node = model.nodes[below(model.nodes.size())];
    const std::vector<NamedType>& tensors = below(4) == 0 ? node.inputs : node.outputs;
    if (!tensors.empty()) outputs += cat(outputs.empty() ? "" : ",", json_of(tensors[below(tensors.size())].name));
  }
  return outputs.empty() ? members : cat(members, R"(,"outputs":[)", outputs, "]");
}

std::string OptionDice::small_open_sizes(const Summary& model) {
  std::string shapes;
  for (const auto& [name, type] : model.inputs) {
    if (!is_static(type.shape)) shapes += cat(shapes.empty() ? "" : ",", json_of(name), ":", shape_near(type.shape));
  }
  return shapes.empty() ? "" : cat(R"(,"inputShapes":{)", shapes, "}");
}

std::string OptionDice::measuring() {
  std::string members = below(2) == 0 ? R"(,"verify":true)" : "";
  if (below(4) > 0) return members;
  members += below(2) == 0 ? R"(,"precision":"f16")" : R"(,"precision":"int8")";
  return below(2) == 0 ? members : cat(members, R"(,"maxError":0.01)");
}

std::string OptionDice::for_paddlejs() {
  constexpr std::array kChoices{"", "", R"(,"cpuFallback":true)", R"(,"oldRuntime":true)"};
  return kChoices[below(kChoices.size())];
}

std::string OptionDice::for_onnx() {
  constexpr std::array kChoices{"", R"(,"opset":11)", R"(,"opset":19)", R"(,"target":"miniprogram")"};
  return kChoices[below(kChoices.size())];
}

}  // namespace pdopt::fuzz
