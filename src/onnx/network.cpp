#include "onnx/network.h"

#include <algorithm>
#include <bit>

namespace pdopt::onnx {

Wire Network::add_signal(DType dtype, std::optional<Shape> shape) {
  const auto id = static_cast<uint32_t>(signals_.size());
  return Wire(signals_.emplace_back(Signal{this, id, dtype, std::move(shape)}));
}

Wire Network::constant(const Tensor& data) {
  // A large constant is known by where its bytes are: equal weights have been merged already.
  constexpr size_t kLargestCompared = 256;
  const Bytes& bytes = data.bytes();
  std::string key = cat(dtype_name(data.dtype()), data.shape());
  key += bytes.size() <= kLargestCompared ? bytes.text() : cat(reinterpret_cast<uintptr_t>(bytes.data()));
  Wire& wire = constants_by_key_[key];
  if (!wire) {
    wire = add_signal(data.dtype(), data.shape());
    wire->data = data;
  }
  return wire;
}

Wire Network::floats(const Floats& values) {
  return constant(Tensor::of_floats({std::ssize(values)}, std::vector<float>(values.begin(), values.end())));
}

Wires Network::add_node(Word type, Wires inputs, Attributes attrs, const std::vector<DType>& result_types) {
  while (!inputs.back()) inputs.pop_back();
  std::string key = cat(type, result_types.size());
  for (const Wire input : inputs) key += input ? cat(",", input->id) : ",";
  for (const auto& [name, value] : attrs) {
    const double* real = value.get_if<double>();
    key += cat(" ", name, real ? cat(std::bit_cast<int64_t>(*real)) : value.text());
  }
  const auto [found, is_new] = nodes_by_key_.emplace(std::move(key), nodes.size());
  if (is_new) {
    Node& node = nodes.emplace_back(Node{type, std::move(inputs), {}, std::move(attrs)});
    for (const DType dtype : result_types) node.outputs.push_back(add_signal(dtype));
  }
  return nodes[found->second].outputs;
}

Wires Network::prune() {
  nodes_by_key_ = {};
  constants_by_key_ = {};
  std::vector<bool> needed(signals_.size());
  const auto is_dead = [&](const Node& node) {
    return std::ranges::none_of(node.outputs, [&](Wire output) { return needed[output->id]; });
  };
  for (const Port& output : outputs) needed[output.wire->id] = true;
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    if (is_dead(*node)) continue;
    for (const Wire input : node->inputs) {
      if (input) needed[input->id] = true;
    }
  }
  std::erase_if(nodes, is_dead);
  Wires constants;
  for (Signal& signal : signals_) {
    if (signal.data && needed[signal.id]) constants.emplace_back(signal);
  }
  return constants;
}

}  // namespace pdopt::onnx
