// Paddle's recurrent layers, and the four ops that Paddle.js unrolls an LSTM into. An LSTM's gates are in the order
// input, forget, cell, output, and a GRU's in the order reset, update, candidate.
#include <algorithm>
#include <cmath>

#include "ops/effort.h"
#include "ops/family.h"
#include "ops/layers.h"

namespace pdopt {
namespace {

// How far a gate lets values through.
float opening(float x) { return 1 / (1 + std::exp(-x)); }

// `gates` points at one unit's first gate, and the others follow at this distance.
float next_cell(const float* gates, int64_t distance, float cell) {
  return opening(gates[distance]) * cell + opening(gates[0]) * std::tanh(gates[2 * distance]);
}

float hidden_of(const float* gates, int64_t distance, float cell) {
  return opening(gates[3 * distance]) * std::tanh(cell);
}

// Paddle stores the weights of the gates transposed.
PackedMatrix gate_weights(const Tensor& weights) {
  const int64_t depth = weights.shape().back();
  return {weights.floats().data(), depth, weights.size() / depth, true};
}

// X is [time, batch, features]. WeightList has (W_ih, W_hh) for each layer and direction, then (b_ih, b_hh) for each.
// PreState is the hidden state and, for an LSTM, the cell state. The results are the sequence and the last states.
Result<Types> recurrent_rule(const Call& call) {
  TRY(require_rank(call, "X", 3));
  const std::string& mode = call.attrs[attr::mode];
  if (!is_one_of(mode, "LSTM GRU RNN_TANH RNN_RELU")) return invalid(cat("mode cannot be ", quoted(mode)));
  const int64_t gates = mode == "LSTM" ? 4 : mode == "GRU" ? 3 : 1;
  const std::vector<Call::Argument> weights = call.list("WeightList");
  const std::vector<Call::Argument> states = call.list("PreState");
  const int64_t directions = call.attrs[attr::is_bidirec] ? 2 : 1;
  const int64_t cells = std::ssize(weights) / 4;
  const int64_t size = call.attrs[attr::hidden_size];
  const Shape& x = call.shape();
  bool fits = weights.size() % 4 == 0 && cells % directions == 0 &&
              cells / directions == call.attrs[attr::num_layers] && states.size() == (mode == "LSTM" ? 2 : 1) &&
              size > 0 && size < (1 << 20) && x[2] != 0;
  for (int64_t i = 0; fits && i < cells; ++i) {
    const Shape& input_weights = weights[2 * i].type->shape;
    fits = rank(input_weights) == 2 && input_weights[0] == gates * size &&
           may_equal(input_weights[1], i < directions ? x[2] : directions * size) &&
           weights[2 * i + 1].type->shape == Shape{gates * size, size} &&
           element_count(weights[2 * (cells + i)].type->shape) == gates * size &&
           element_count(weights[2 * (cells + i) + 1].type->shape) == gates * size;
  }
  const Shape state{cells, x[1], size};
  for (const Call::Argument& given : states) fits = fits && std::ranges::equal(given.type->shape, state, may_equal);
  if (!fits) return invalid("its weights and states do not fit its layers and hidden_size");
  TRY(require_count(call, "SequenceLength", x[1]));
  Types types(1 + states.size(), {call.type().dtype, state});
  types[0].shape = {x[0], x[1], directions * size};
  return types;
}

// Moves one unit on by a step. `gates` holds what the input gives its row, and `from_state` what the last state gives.
void advance(const std::string& mode, float* gates, const float* from_state, int64_t size, int64_t unit, float& hidden,
             float* cell) {
  const auto joined = [&](int64_t which) { return gates[which * size + unit] += from_state[which * size + unit]; };
  if (cell) {
    for (int64_t which = 0; which < 4; ++which) joined(which);
    *cell = next_cell(gates + unit, size, *cell);
    hidden = hidden_of(gates + unit, size, *cell);
  } else if (mode == "GRU") {
    const float reset = opening(joined(0));
    const float update = opening(joined(1));
    hidden = update * hidden + (1 - update) * std::tanh(gates[2 * size + unit] + reset * from_state[2 * size + unit]);
  } else {
    hidden = mode == "RNN_TANH" ? std::tanh(joined(0)) : std::max(joined(0), 0.0F);
  }
}

Status recur(const Call& call, std::span<Tensor> results) {
  const std::vector<Call::Argument> weights = call.list("WeightList");
  const int64_t directions = call.attrs[attr::is_bidirec] ? 2 : 1;
  const int64_t cells = std::ssize(weights) / 4;
  const int64_t size = call.attrs[attr::hidden_size];
  const int64_t width = weights[0].type->shape[0];
  const int64_t steps = call.shape()[0];
  const int64_t batch = call.shape()[1];
  for (size_t i = 1; i < results.size(); ++i) {
    std::ranges::copy(call.list("PreState")[i - 1].tensor->floats(), results[i].mutable_floats().begin());
  }
  Tensor input = call.tensor();
  for (int64_t i = 0; i < cells; ++i) {
    const int64_t direction = i % directions;
    if (i > 0 && direction == 0) input = std::exchange(results[0], Tensor(results[0].type()));
    std::vector<float> gates(steps * batch * width);
    gate_weights(*weights[2 * i].tensor)
        .multiply(input.floats().data(), steps * batch, padded_bias(weights[2 * (cells + i)].tensor, width),
                  gates.data());
    const PackedMatrix state_weights = gate_weights(*weights[2 * i + 1].tensor);
    const Tensor state_bias = padded_bias(weights[2 * (cells + i) + 1].tensor, width);
    std::vector<float> from_state(batch * width);
    float* hidden = results[1].mutable_floats().data() + i * batch * size;
    float* cell = results.size() > 2 ? results[2].mutable_floats().data() + i * batch * size : nullptr;
    for (int64_t step = 0; step < steps; ++step) {
      const int64_t first_row = (direction == 0 ? step : steps - 1 - step) * batch;
      state_weights.multiply(hidden, batch, state_bias, from_state.data());
      for (int64_t at = 0; at < batch * size; ++at) {
        const int64_t row = first_row + at / size;
        // Past the end of its sequence, a row keeps its state and gives zeros.
        if (call.has("SequenceLength") && row / batch >= call.tensor("SequenceLength").int_at(at / size)) continue;
        advance(call.attrs[attr::mode], gates.data() + row * width, from_state.data() + at / size * width, size,
                at % size, hidden[at], cell ? cell + at : nullptr);
        results[0].mutable_floats()[(row * directions + direction) * size + at % size] = hidden[at];
      }
    }
  }
  return kOk;
}

// The unrolled ops take sequences as [time, 1, features] and states as [layers, 1, size], with any leading ones.
// In a step, a fourth dimension in front counts sequences that run side by side, each with weights of its own.

int64_t last_dim(const TensorType& type) { return type.shape.empty() ? 1 : type.shape.back(); }
int64_t row_count(const TensorType& type) { return element_count(type.shape) / std::max<int64_t>(last_dim(type), 1); }

int64_t sequence_count(const Call& call) { return rank(call.shape()) == 4 ? call.shape()[0] : 1; }

// One row for each sequence.
Types step_result(const Call& call, int64_t width) {
  Shape shape = with_leading_ones({width}, rank(call.shape()));
  shape[0] *= sequence_count(call);
  return {{DType::kFloat32, shape}};
}

// Whether the tensor has its sequences along the same axis as X.
bool matches_sequences(const Call& call, SlotName slot) {
  const Shape& shape = call.shape(slot);
  return sequence_count(call) == 1 || (rank(shape) == 4 && shape[0] == sequence_count(call));
}

// The values of one sequence.
const float* part_of(const Call& call, SlotName slot, int64_t sequence) {
  const Tensor& tensor = call.tensor(slot);
  return tensor.floats().data() + tensor.size() / sequence_count(call) * sequence;
}

Status require_filled(const Call& call) {
  const auto is_filled = [](const Call::Argument& each) {
    return !each.type->shape.empty() && element_count(each.type->shape) > 0;
  };
  return std::ranges::all_of(call.arguments, is_filled) ? Status(kOk) : invalid("its inputs must have fixed sizes");
}

// All steps' gates: the inputs times W_ih, both biases, and the first state times W_hh.
Result<Types> origin_rule(const Call& call) {
  TRY(require_filled(call));
  const std::vector<Call::Argument> weights = call.list("WeightList");
  const int64_t width = row_count(*weights[0].type);
  if (weights.size() != 4 || last_dim(*weights[0].type) != last_dim(call.type()) ||
      row_count(*weights[1].type) != width || last_dim(*weights[1].type) != last_dim(call.type("PreState")) ||
      element_count(weights[2].type->shape) != width || element_count(weights[3].type->shape) != width) {
    return invalid("its weights do not fit its input and state");
  }
  return Types{{DType::kFloat32, with_dim(call.shape(), rank(call.shape()) - 1, width)}};
}

Status origin(const Call& call, std::span<Tensor> results) {
  const std::vector<Call::Argument> weights = call.list("WeightList");
  const int64_t width = last_dim(results[0].type());
  Tensor bias = padded_bias(nullptr, width);
  gate_weights(*weights[1].tensor)
      .multiply(call.tensor("PreState").floats().data(), 1, padded_bias(weights[3].tensor, width),
                bias.mutable_floats().data());
  for (int64_t i = 0; i < width; ++i) bias.mutable_floats()[i] += weights[2].tensor->floats()[i];
  gate_weights(*weights[0].tensor)
      .multiply(call.tensor().floats().data(), row_count(call.type()), bias, results[0].mutable_floats().data());
  return kOk;
}

int64_t time_step(const Attributes& attrs) {
  const int64_t index = attrs[attr::input_axis];
  return attrs[attr::reverse] ? attrs[attr::batch] - index - 1 : index;
}

// One step's gates: its row of X and, unless input_axis is 0, the previous state times W_hh.
Result<Types> step_rule(const Call& call) {
  TRY(require_filled(call));
  const TensorType& weights = call.type("WeightList");
  const int64_t sequences = sequence_count(call);
  if (call.attrs[attr::input_axis] < 0 || call.attrs[attr::batch] < 0 || time_step(call.attrs) < 0 ||
      time_step(call.attrs) >= row_count(call.type()) / sequences ||
      row_count(weights) != sequences * last_dim(call.type()) || last_dim(weights) != last_dim(call.type("PreState")) ||
      !matches_sequences(call, "WeightList") || !matches_sequences(call, "PreState")) {
    return invalid("its step or its weights do not fit its input and state");
  }
  return step_result(call, last_dim(call.type()));
}

Status step_gates(const Call& call, std::span<Tensor> results) {
  const int64_t width = last_dim(call.type());
  for (int64_t sequence = 0; sequence < sequence_count(call); ++sequence) {
    float* gates = results[0].mutable_floats().data() + sequence * width;
    std::copy_n(part_of(call, "X", sequence) + time_step(call.attrs) * width, width, gates);
    if (call.attrs[attr::input_axis] == 0) continue;
    const Tensor from_input = Tensor::of_floats({width}, {gates, static_cast<size_t>(width)});
    PackedMatrix(part_of(call, "WeightList", sequence), last_dim(call.type("PreState")), width, true)
        .multiply(part_of(call, "PreState", sequence), 1, padded_bias(&from_input, width), gates);
  }
  return kOk;
}

// The next cell or hidden state, from the gates X and row `state_axis` of the cell states Y. `hidden_size` is the
// distance between the gates of a unit, and a cell does not need the last gate.
Result<Types> state_rule(const Call& call) {
  TRY(require_filled(call));
  const int64_t size = last_dim(call.type("Y"));
  const int64_t width = element_count(call.shape()) / sequence_count(call);
  const int64_t distance = call.attrs[attr::hidden_size];
  if (distance < size || distance > (width - size) / (call.op_type == ops::rnn_cell ? 2 : 3))
    return invalid("its gates and its state do not fit hidden_size");
  TRY(checked_axis(call.attrs[attr::state_axis], row_count(call.type("Y")) / sequence_count(call)));
  if (call.attrs[attr::state_axis] < 0 || !matches_sequences(call, "Y"))
    return invalid("its state does not fit its gates");
  return step_result(call, size);
}

Status next_state(const Call& call, std::span<Tensor> results) {
  const int64_t size = last_dim(results[0].type());
  const int64_t distance = call.attrs[attr::hidden_size];
  for (int64_t at = 0; at < results[0].size(); ++at) {
    const float* gates = part_of(call, "X", at / size) + at % size;
    const float* cells = part_of(call, "Y", at / size) + call.attrs[attr::state_axis] * size;
    const float cell = next_cell(gates, distance, cells[at % size]);
    results[0].set(at, call.op_type == ops::rnn_cell ? cell : hidden_of(gates, distance, cell));
  }
  return kOk;
}

double recurrent_effort(const Op& op) {
  double weights = 0;
  for (const Value* weight : op.input_list("WeightList")) weights += count_from(weight);
  return weights * count_from(op.result()) / std::max(last_size(op.result()), 1.0);
}

}  // namespace

void add_recurrent_ops(OpTable& table) {
  table
      .define(ops::rnn, Trait::kInFloat32, "X PreState* WeightList* SequenceLength?",
              {{attr::mode, "LSTM"}, {attr::num_layers, 1}, {attr::hidden_size, 0}, {attr::is_bidirec, false}},
              recurrent_rule, recur)
      .with_outputs("Out State")
      .ignoring("dropout_prob input_size seed")
      .costing(recurrent_effort);
  constexpr Trait kStep = Trait::kInFloat32 | Trait::kRecurrentStep;
  const Attributes::Entry state_axis{attr::state_axis, 0};
  table.define(ops::rnn_origin, kStep, "X PreState WeightList*", {state_axis}, origin_rule, origin)
      .costing(recurrent_effort);
  table
      .define(ops::rnn_matmul, kStep, "X PreState WeightList",
              {state_axis, {attr::input_axis, 0}, {attr::batch, 0}, {attr::reverse, false}}, step_rule, step_gates)
      .costing(recurrent_effort);
  for (const OpType type : {ops::rnn_cell, ops::rnn_hidden}) {
    table.define(type, kStep, "X Y", {state_axis, {attr::hidden_size, 0}}, state_rule, next_state);
  }
}

}  // namespace pdopt
