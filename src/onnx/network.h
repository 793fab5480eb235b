// An ONNX graph while it is being built. Equal nodes and equal constants are made once.
#pragma once

#include <deque>

#include "ir/graph.h"
#include "ir/hash_tables.h"
#include "ir/tensor.h"

namespace pdopt::onnx {

class Network;

// A tensor of the ONNX graph.
struct Signal {
  Network* network = nullptr;
  uint32_t id = 0;  // Dense, for side tables.
  DType dtype = DType::kFloat32;
  std::optional<Shape> shape;  // Not always known between the nodes of one op.
  std::optional<Tensor> data;  // A constant's values.
  std::string name;            // Only a wish until assign_names().
};

// Refers to a signal. An empty one stands for an optional input that is left out.
class Wire {
 public:
  Wire() = default;
  explicit Wire(Signal& signal) : signal_(&signal) {}

  explicit operator bool() const { return signal_ != nullptr; }
  Signal* operator->() const { return signal_; }
  Network& network() const { return *signal_->network; }

 private:
  Signal* signal_ = nullptr;
};

using Wires = std::vector<Wire>;

class Network {
 public:
  struct Node {
    Word type;
    Wires inputs;
    Wires outputs;
    Attributes attrs;
    Origin origin = kNoOrigin;
  };

  // An input or an output, as the source model declares it.
  struct Port {
    std::string name;
    Shape shape;
    Wire wire;
  };

  explicit Network(int64_t opset) : opset_(opset) {}
  // Signals point back at their network.
  Network(const Network&) = delete;
  Network(Network&&) = delete;
  Network& operator=(const Network&) = delete;
  Network& operator=(Network&&) = delete;
  ~Network() = default;

  int64_t opset() const { return opset_; }

  Wire add_signal(DType dtype, std::optional<Shape> shape = {});
  Wire constant(const Tensor& data);
  Wire scalar(double value, DType dtype) { return constant(Tensor::filled({dtype, {}}, value)); }
  Wire ints(const Ints& values) { return constant(Tensor::of_ints(values)); }
  Wire floats(const Floats& values);
  // `type` must outlive the network.
  Wires add_node(Word type, Wires inputs, Attributes attrs, const std::vector<DType>& result_types);

  // Drops the nodes that no output needs, and gives the constants that are still needed. Ends the building.
  Wires prune();

  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::vector<Node> nodes;  // Each after its inputs.

 private:
  int64_t opset_;
  std::deque<Signal> signals_;
  NameMap<size_t> nodes_by_key_;
  NameMap<Wire> constants_by_key_;
};

}  // namespace pdopt::onnx
