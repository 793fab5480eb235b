// LSTM, GRU and RNN, as one layer of the graph's rnn.
#include "onnx/read/rules/rules.h"

namespace pdopt::from_onnx {
namespace {

struct Cell {
  std::string mode;
  Ints gates;  // For each of the graph's gates, where ONNX has it.
};

Cell cell_of(NodeReading& n, int64_t directions) {
  const std::string& type = n.node().op_type();
  const auto activations = n.take<std::string>("activations", "");
  const auto are = [&](const char* each) { return activations == (directions == 2 ? cat(each, " ", each) : each); };
  const char* usual = type == "LSTM" ? "Sigmoid Tanh Tanh" : type == "GRU" ? "Sigmoid Tanh" : "Tanh";
  if (type == "RNN" && are("Relu")) return {"RNN_RELU", {0}};
  n.supports(activations.empty() || are(usual), cat("the activations ", quoted(activations), " are not supported"));
  n.supports(!n.take("input_forget", false), "input_forget is not supported");
  if (type == "RNN") return {"RNN_TANH", {0}};
  if (type == "LSTM") return {type, {0, 2, 3, 1}};
  n.supports(n.take("linear_before_reset", false), "it is supported only with linear_before_reset");
  return {type, {1, 0, 2}};
}

Exprs recurrent(NodeReading& n) {
  const auto direction = n.take<std::string>("direction", "forward");
  n.supports(is_one_of(direction, "forward bidirectional"),
             cat("the direction ", quoted(direction), " is not supported"));
  n.supports(n.take<int64_t>("layout", 0) == 0, "the batch cannot come first");
  const int64_t directions = direction == "forward" ? 1 : 2;
  const Cell cell = cell_of(n, directions);
  const Expr x = n.in();
  const int64_t size = n.take("hidden_size", n.in(2).dim(-1));
  n.supports(is_static(n.in(1).value()->shape()) && is_static(n.in(2).value()->shape()), "its weights have open sizes");
  if (!n.require(size == n.in(2).dim(-1), "hidden_size does not fit its weights")) return {};
  const int64_t gates = rank(cell.gates);
  const auto in_order = [&](Expr parts) {
    return parts.reshape({gates, -1}).gather(0, n.constant(Tensor::of_ints(cell.gates)));
  };

  OpSpec spec{ops::rnn,
              {{"X", x.value()}},
              {{attr::mode, cell.mode}, {attr::hidden_size, size}, {attr::is_bidirec, directions == 2}}};
  const Expr biases = n.has(3) ? n.in(3) : filled(n.ints({directions, 2 * gates * size}), 0, x.dtype());
  for (int64_t i = 0; i < 2 * directions; ++i)
    spec.inputs.push_back({"WeightList", in_order(n.in(1 + i % 2).at(0, i / 2)).reshape({gates * size, -1}).value()});
  for (int64_t i = 0; i < 2 * directions; ++i)
    spec.inputs.push_back({"WeightList", in_order(biases.reshape({2 * directions, -1}).at(0, i)).flatten().value()});
  if (n.has(4)) spec.set_input("SequenceLength", n.in(4).value());
  const size_t states = cell.mode == "LSTM" ? 2 : 1;
  for (size_t input = 5; input < 5 + states; ++input) {
    const Expr first = n.has(input) ? n.in(input) : filled(n.ints({directions, x.size(1), size}), 0, x.dtype());
    spec.inputs.push_back({"PreState", first.value()});
  }
  Exprs results = n.add(std::move(spec), 1 + states);
  results[0] = results[0].reshape({0, 0, directions, size}).transpose({0, 2, 1, 3});
  return results;
}

}  // namespace

std::span<const Rule> recurrent_rules() {
  static constexpr Rule kAll[] = {{"GRU LSTM RNN", recurrent}};
  return kAll;
}

}  // namespace pdopt::from_onnx
