#include "onnx/read/node_reading.h"

#include "onnx/read/graph_reading.h"
#include "onnx/read/rules/rules.h"
#include "onnx/read/tensors.h"

namespace pdopt::from_onnx {

NodeReading::NodeReading(GraphReading& graph, const NodeProto& node, Values inputs, std::vector<bool> wanted)
    : Expansion(graph.builder(), {.attrs = attributes_of(node)}),
      graph_(graph),
      node_(node),
      inputs_(std::move(inputs)),
      is_read_(inputs_.size()),
      wanted_(std::move(wanted)) {}

int64_t NodeReading::opset() const { return graph_.file().opset; }

Expr NodeReading::in(size_t input) {
  skip(input);
  return has(input) ? of(inputs_[input]) : fail(cat("its input number ", input + 1, " is missing"));
}

Exprs NodeReading::inputs_from(size_t first) {
  Exprs all;
  for (size_t input = first; input < std::max<size_t>(inputs_.size(), 1); ++input) all.push_back(in(input));
  return all;
}

void NodeReading::skip(size_t input) {
  if (has(input)) is_read_[input] = true;
}

void NodeReading::ignore(Word attributes) {
  for (const std::string_view name : words_of(attributes)) drop(Word::of(name));
}

const AttributeProto* NodeReading::take_message(Word name) {
  drop(name);
  for (const AttributeProto& attribute : node_.attribute()) {
    if (std::string_view(attribute.name()) == name.text()) return &attribute;
  }
  return nullptr;
}

Expr NodeReading::list_at(size_t input) {
  constexpr int64_t kLongest = 32;
  const Expr list = in(input);
  const int64_t length = element_count(list.value()->shape());
  supports(is_known(length) && length <= kLongest, cat("the length of its input number ", input + 1, " is not fixed"));
  return has_failed() ? constant(Tensor::of_ints({})) : ints({list});
}

Tensor NodeReading::fixed(size_t input, std::string_view what) {
  const std::optional<Tensor> known = known_values(in(input).value());
  supports(known.has_value(), cat("its ", what, " must be known before the model runs"));
  return known.value_or(Tensor::of_ints({}));
}

Ints NodeReading::fixed_list(Word name, size_t input, int64_t since) {
  if (opset() < since) return take(name, Ints{});
  return has(input) ? fixed(input, name).to_ints() : Ints{};
}

bool NodeReading::supports(bool holds, std::string_view why_not) {
  if (!holds) refuse(why_not);
  return !has_failed();
}

Exprs NodeReading::refuse(std::string_view why) {
  fail(error(kUnsupported, why));
  return {};
}

std::optional<DType> NodeReading::gives(int64_t element_type) {
  gives_halves_ = graph_.file().typing_for(element_type) == Typing::kHalves;
  supports(widened_dtype(element_type).has_value(), cat(element_type_name(element_type), " is not supported"));
  return widened_dtype(element_type);
}

void NodeReading::refuse_unread_inputs() {
  for (size_t i = 0; i < inputs_.size(); ++i) {
    if (has(i) && !is_read_[i]) refuse(cat("its input number ", i + 1, " is not supported"));
  }
}

Expr NodeReading::as_op(std::string_view op_type, const Exprs& inputs) {
  refuse_unread_inputs();
  if (has_failed()) return inputs.front();
  inputs_.clear();
  for (const Expr input : inputs) inputs_.push_back(input.value());
  is_read_.assign(inputs_.size(), false);
  const Exprs results = find_rule(op_type)->read(*this);
  return results.empty() ? inputs.front() : results.front();
}

Result<Values> NodeReading::finish(const Exprs& results) {
  refuse_unread_inputs();
  for (const auto& [name, value] : attributes_left()) refuse(cat("its attribute ", quoted(name), " is not supported"));
  for (size_t i = results.size(); i < wanted_.size(); ++i) {
    if (wants(i)) refuse(cat("its output number ", i + 1, " is not supported"));
  }
  return Expansion::finish(results);
}

}  // namespace pdopt::from_onnx
