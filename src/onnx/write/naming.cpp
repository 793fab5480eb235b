#include "onnx/write/naming.h"

#include <algorithm>
#include <array>
#include <set>

#include "importer/naming.h"
#include "onnx/format/source.h"

namespace pdopt::onnx {
namespace {

class UniqueNames {
 public:
  bool is_taken(const std::string& name) const { return uses_.contains(name); }

  void reserve(std::string_view name) { uses_.emplace(name, 0); }

  std::string take(const std::string& wish) {
    std::string name = wish;
    while (!uses_.emplace(name, 0).second) name = cat(wish, "_", ++uses_[wish]);
    return name;
  }

 private:
  NameMap<size_t> uses_;
};

class TensorNamer {
 public:
  void name(Wire wire, const std::string& wish) {
    if (named_.insert(wire->id).second) wire->name = names_.take(wish);
  }

  // A name that was made up must not pass for that of another tensor of the source, with which it would be compared.
  void name_inner(Wire wire) {
    if (named_.contains(wire->id)) return;
    while (wire->name.empty() || names_.is_taken(wire->name)) wire->name = cat(kUnnamedPrefix, ++unnamed_);
    name(wire, wire->name);
  }

  // The bodies of a node that stays whole keep their names, and no tensor around them may have the same.
  void avoid_names_within(const NodeProto& node) {
    for (const std::string_view name : names_defined_within(node)) names_.reserve(name);
  }

  void name_output(Network& network, Network::Port& output) {
    const bool is_input = std::ranges::any_of(network.inputs, [&](const Network::Port& input) {
      return input.wire->id == output.wire->id && input.name == output.name;
    });
    if (is_input && passed_through_.insert(output.wire->id).second) return;
    if (named_.contains(output.wire->id)) {
      const Wire copy = network.add_signal(output.wire->dtype, output.shape);
      network.nodes.push_back({"Identity", {output.wire}, {copy}});
      output.wire = copy;
    }
    name(output.wire, output.name.empty() ? "output" : output.name);
  }

 private:
  UniqueNames names_;
  int64_t unnamed_ = 0;
  std::set<uint32_t> named_;
  std::set<uint32_t> passed_through_;  // Inputs that are outputs under their own name.
};

std::string size_name(const Shape& shape, int64_t axis, bool is_input) {
  constexpr std::array kImageSizes{"batch", "channels", "height", "width"};
  return is_input && (axis == 0 || rank(shape) == 4) ? kImageSizes[axis] : cat("dim", axis);
}

}  // namespace

void assign_names(Network& network, const Wires& constants, Diagnostics& diagnostics) {
  TensorNamer namer;
  for (const Network::Port& input : network.inputs) namer.name(input.wire, input.name.empty() ? "input" : input.name);
  for (const Network::Node& node : network.nodes) {
    if (node.kept && node.kept->is_default_input)
      namer.name(node.outputs.front(), node.kept->node.attribute(0).t().name());
  }
  for (Network::Port& output : network.outputs) {
    namer.name_output(network, output);
    if (output.wire->name == output.name) continue;
    diagnostics.push_back(about_tensor(
        output.name,
        warning("output-renamed", cat("the output ", quoted(output.name), " is called ", quoted(output.wire->name),
                                      " in ONNX, where each input and output needs a name of its own"))));
  }
  for (const Network::Node* node : network.nested_nodes()) {
    if (node->kept) namer.avoid_names_within(node->kept->node);
  }
  for (const Wire constant : constants) namer.name_inner(constant);
  for (const Network::Node* node : network.nested_nodes()) {
    for (const Wire result : node->outputs) namer.name_inner(result);
    for (const Network::Body& body : node->bodies) {
      for (const Wire input : body.inputs) namer.name_inner(input);
    }
  }
}

std::map<int64_t, std::string> name_open_sizes(const Network& network) {
  std::map<int64_t, std::string> by_symbol;
  UniqueNames names;
  for (const bool is_input : {true, false}) {
    for (const Network::Port& port : is_input ? network.inputs : network.outputs) {
      for (int64_t axis = 0; axis < rank(port.shape); ++axis) {
        if (is_known(port.shape[axis]) || by_symbol.contains(port.shape[axis])) continue;
        const std::string plain = size_name(port.shape, axis, is_input);
        by_symbol[port.shape[axis]] =
            names.take(is_input && !names.is_taken(plain) ? plain : cat(port.wire->name, "_", plain));
      }
    }
  }
  return by_symbol;
}

}  // namespace pdopt::onnx
