// A recurrent layer is one node. The ops that Paddle.js unrolls an LSTM into are plain arithmetic.
#include "onnx/write/mappers/family.h"
#include "passes/matching.h"

namespace pdopt::onnx {
namespace {

Wires float_list(const Mapping& m, SlotName slot) {
  Wires list = m.list(slot);
  for (Wire& each : list) each = cast(each, DType::kFloat32);
  return list;
}

// ONNX has an LSTM's gates as input, output, forget, cell, and a GRU's as update, reset, candidate.
Ints gate_order(const std::string& mode) {
  return mode == "LSTM" ? Ints{0, 3, 1, 2} : mode == "GRU" ? Ints{1, 0, 2} : Ints{0};
}

Wire in_order(const Ints& gates, const Wires& parts, const Ints& shape) {
  Wires reordered;
  for (const Wire part : parts)
    reordered.push_back(gather(reshape(part, {rank(gates), -1}), 0, part.network().ints(gates)));
  return reshape(concat(reordered, 0), shape);
}

Wire map_recurrent(Mapping& m) {
  const std::string& mode = m.attrs[attr::mode];
  const Ints gates = gate_order(mode);
  const Wires weights = float_list(m, "WeightList");
  const Wires states = float_list(m, "PreState");
  const int64_t directions = m.attrs[attr::is_bidirec] ? 2 : 1;
  const int64_t cells = std::ssize(weights) / 4;
  const int64_t size = m.attrs[attr::hidden_size];
  const int64_t width = rank(gates) * size;
  Attributes attrs{{"hidden_size", size}, {"direction", directions == 2 ? "bidirectional" : "forward"}};
  if (mode == "GRU") attrs.add("linear_before_reset", 1);
  if (mode == "RNN_RELU") attrs.add("activations", RawJson{directions == 2 ? "Relu Relu" : "Relu"});
  Wire sequence = m.float_input();
  Wires last_hidden;
  Wires last_cell;
  for (int64_t first = 0; first < cells; first += directions) {
    Wires from_input;
    Wires from_state;
    Wires biases;
    for (int64_t cell = first; cell < first + directions; ++cell) {
      from_input.push_back(weights[2 * cell]);
      from_state.push_back(weights[2 * cell + 1]);
      biases.insert(biases.end(), {weights[2 * (cells + cell)], weights[2 * (cells + cell) + 1]});
    }
    // Zeros are the default, and leaving them out spares computing the batch size.
    const auto start = [&](size_t which) {
      const bool is_zero = which >= states.size() || uniform_value(m.op.input_list("PreState")[which]) == 0;
      return is_zero ? Wire() : slice(states[which], 0, first, first + directions);
    };
    const Wires results = m.network.add_node(
        mode == "LSTM"  ? Word("LSTM")
        : mode == "GRU" ? Word("GRU")
                        : "RNN",
        {sequence, in_order(gates, from_input, {directions, width, -1}),
         in_order(gates, from_state, {directions, width, size}), in_order(gates, biases, {directions, 2 * width}),
         m.in("SequenceLength", DType::kInt32), start(0), start(1)},
        attrs, std::vector(m.op.results.size(), DType::kFloat32));
    sequence =
        directions == 1 ? squeeze(results[0], {1}) : reshape(transpose(results[0], {0, 2, 1, 3}), {0, 0, 2 * size});
    last_hidden.push_back(results[1]);
    last_cell.push_back(results.back());
  }
  Wires results{sequence, concat(last_hidden, 0), concat(last_cell, 0)};
  results.resize(m.op.results.size());
  return m.give(results);
}

// The unrolled ops' inputs have fixed sizes, and any leading ones.
Wire as_matrix(Wire x) { return reshape(x, {element_count(*x->shape) / x->shape->back(), x->shape->back()}); }

// Those of a step that run side by side.
int64_t sequence_count(const Mapping& m) {
  return m.op.type != ops::rnn_origin && rank(m.shape()) == 4 ? m.shape()[0] : 1;
}

// That row of each sequence.
Wire row_of(const Mapping& m, SlotName slot, int64_t row) {
  const Wire x = m.in(slot, DType::kFloat32);
  if (sequence_count(m) == 1) return slice(as_matrix(x), 0, row, row + 1);
  const int64_t rows = element_count(*x->shape) / x->shape->back() / sequence_count(m);
  return slice(reshape(x, {sequence_count(m), rows, x->shape->back()}), 1, row, row + 1);
}

Wire added_to_gates(Wire x, Wire weights, Wire gates) {
  return node("Gemm", {x, as_matrix(weights), gates}, {{"transB", 1}});
}

Wire map_rnn_origin(Mapping& m) {
  const Wires weights = float_list(m, "WeightList");
  const Wire bias = reshape(weights[2], Ints{-1}) + reshape(weights[3], Ints{-1});
  const Wire from_state = added_to_gates(row_of(m, "PreState", 0), weights[1], bias);
  return reshape(added_to_gates(as_matrix(m.float_input()), weights[0], from_state), m.result_shape());
}

Wire map_rnn_step(Mapping& m) {
  const int64_t index = m.attrs[attr::input_axis];
  Wire gates = row_of(m, "X", m.attrs[attr::reverse] ? m.attrs[attr::batch] - index - 1 : index);
  if (index == 0) return reshape(gates, m.result_shape());
  const Wire state = row_of(m, "PreState", 0);
  const Wire weights = m.in("WeightList", DType::kFloat32);
  if (sequence_count(m) == 1) return reshape(added_to_gates(state, weights, gates), m.result_shape());
  const int64_t size = m.shape("PreState").back();
  const Wire columns = node("MatMul", {reshape(weights, {sequence_count(m), m.shape().back(), size}),
                                       reshape(state, {sequence_count(m), size, 1})});
  return reshape(gates, m.result_shape()) + reshape(columns, m.result_shape());
}

// They lie `hidden_size` apart. A cell may have only three.
Wires gates_of(Mapping& m) {
  const int64_t size = m.result_shape().back();
  const int64_t distance = m.attrs[attr::hidden_size];
  const int64_t width = element_count(m.shape()) / sequence_count(m);
  const int64_t last = rank(m.shape()) - 1;
  const Wire rows = reshape(m.float_input(), with_dim(m.result_shape(), last, width));
  if (distance == size && width == 4 * size) return split(rows, -1, Ints(4, size));
  Wires gates;
  for (int64_t gate = 0; gate < (m.op.type == ops::rnn_cell ? 3 : 4); ++gate)
    gates.push_back(slice(rows, last, gate * distance, gate * distance + size));
  return gates;
}

// rnn_cell and rnn_hidden of one step share these nodes.
Wire map_rnn_state(Mapping& m) {
  const Wires gates = gates_of(m);
  const bool is_one_row = m.shape("Y") == m.result_shape();
  const Wire previous =
      is_one_row ? m.in("Y", DType::kFloat32) : reshape(row_of(m, "Y", m.attrs[attr::state_axis]), m.result_shape());
  const Wire cell = unary("Sigmoid", gates[1]) * previous + unary("Sigmoid", gates[0]) * unary("Tanh", gates[2]);
  return m.op.type == ops::rnn_cell ? cell : unary("Sigmoid", gates[3]) * unary("Tanh", cell);
}

}  // namespace

void add_recurrent_mappers(MapperTable& table) {
  table[ops::rnn] = map_recurrent;
  table[ops::rnn_origin] = map_rnn_origin;
  table[ops::rnn_matmul] = map_rnn_step;
  table[ops::rnn_cell] = map_rnn_state;
  table[ops::rnn_hidden] = map_rnn_state;
}

}  // namespace pdopt::onnx
