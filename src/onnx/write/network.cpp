#include "onnx/write/network.h"

#include <algorithm>
#include <bit>
#include <set>

namespace pdopt::onnx {

namespace {

void list_nested(const std::vector<Network::Node>& nodes, std::vector<const Network::Node*>& all) {
  for (const Network::Node& node : nodes) {
    all.push_back(&node);
    for (const Network::Body& body : node.bodies) list_nested(body.nodes, all);
  }
}

// `needed` is by a signal's id, and gains what the nodes that stay read.
void drop_dead(std::vector<Network::Node>& nodes, std::vector<bool>& needed) {
  const auto is_dead = [&](const Network::Node& node) {
    return std::ranges::none_of(node.outputs, [&](Wire output) { return needed[output->id]; });
  };
  const auto need = [&](const Wires& wires) {
    for (const Wire wire : wires) {
      if (wire) needed[wire->id] = true;
    }
  };
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    if (is_dead(*node)) continue;
    need(node->inputs);
    for (Network::Body& body : node->bodies) {
      need(body.outputs);
      drop_dead(body.nodes, needed);
    }
  }
  std::erase_if(nodes, is_dead);
}

}  // namespace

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
  Wires& results = results_by_key_[key];
  if (results.empty()) {
    results = add_node_with({}, type, std::move(inputs), result_types);
    nodes.back().attrs = std::move(attrs);
    results.front()->maker = type;
    results.front()->source = nodes.back().inputs.front().operator->();
  }
  return results;
}

Wires Network::add_node_with(std::vector<Body> bodies, Word type, Wires inputs,
                             const std::vector<DType>& result_types) {
  Node& node = nodes.emplace_back(Node{type, std::move(inputs), {}, {}, std::move(bodies)});
  for (const DType dtype : result_types) node.outputs.push_back(add_signal(dtype));
  return node.outputs;
}

Network::Body Network::make_body(Word attribute, Wires inputs, const std::function<Wires()>& build) {
  std::vector<Node> outer = std::exchange(nodes, {});
  const size_t known_outside = results_by_key_.size();
  const size_t first_own = signals_.size();
  Wires outputs = build();
  // Each output has to come from a node of the body, and from another one than the rest.
  std::set<uint32_t> given;
  for (Wire& output : outputs) {
    if (output->id >= first_own && !output->data && given.insert(output->id).second) continue;
    const std::optional<Shape> shape = output->shape;
    output = add_node_with({}, "Identity", {output}, {output->dtype}).front();
    output->shape = shape;
  }
  // What comes after the body cannot share its nodes.
  while (results_by_key_.size() > known_outside) results_by_key_.erase(results_by_key_.end() - 1);
  return {attribute, std::move(inputs), std::move(outputs), std::exchange(nodes, std::move(outer))};
}

std::vector<const Network::Node*> Network::nested_nodes() const {
  std::vector<const Node*> all;
  list_nested(nodes, all);
  return all;
}

Wires Network::prune() {
  results_by_key_ = {};
  constants_by_key_ = {};
  std::vector<bool> needed(signals_.size());
  for (const Port& output : outputs) needed[output.wire->id] = true;
  drop_dead(nodes, needed);
  Wires constants;
  for (Signal& signal : signals_) {
    if (signal.data && needed[signal.id]) constants.emplace_back(signal);
  }
  return constants;
}

}  // namespace pdopt::onnx
