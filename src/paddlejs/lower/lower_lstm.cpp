// An LSTM unrolled into the runtime's rnn_* ops: one fc for all steps' inputs, then three ops a step. They take one
// sequence, so a batch is left for the writer to refuse.
#include "paddlejs/lower/lowerings.h"
#include "passes/matching.h"

namespace pdopt::paddlejs {
namespace {

// The tanh within rnn_cell and rnn_hidden is NaN above 44.
constexpr double kLargestForTanh = 43;
// Past this, sigmoid and tanh are within 2e-7 of their limits.
constexpr double kSaturated = 16;

struct Unrolled {
  Value* sequence;  // [1, steps, 1, size]
  Value* hidden;
  Value* cell;
};

// `x` is [steps, features]. `index` counts layers and directions, as the weights and states do.
Unrolled unroll(Rewriter& rewriter, const Op& op, Value* x, int64_t index, bool backwards) {
  const Values weights = op.input_list("WeightList");
  const Values states = op.input_list("PreState");
  const size_t biases = weights.size() / 2 + 2 * index;
  const int64_t size = op.attrs[attr::hidden_size];
  const int64_t steps = x->shape()[0];
  const auto first_state = [&](Value* all) {
    const std::optional<double> uniform = uniform_value(all);
    return uniform ? rewriter.full({1, 1, 1, size}, *uniform)
                   : view(rewriter, rewriter.slice(all, 0, index, index + 1), {1, 1, 1, size});
  };
  Value* bias =
      rewriter.sum(view(rewriter, weights[biases], {4 * size}), view(rewriter, weights[biases + 1], {4 * size}));
  Value* inputs =
      rewriter.op(ops::fc, {{"X", x}, {"W", rewriter.transpose(weights[2 * index], {1, 0})}, {"Bias", bias}});
  inputs = view(rewriter, inputs, {1, steps, 1, 4 * size});
  Value* recurrent = view(rewriter, weights[2 * index + 1], {1, 1, 4 * size, size});

  Unrolled state{nullptr, first_state(states[0]), first_state(states[1])};
  double largest_cell = uniform_value(states[1]).value_or(kLargestForTanh);
  Values outputs(steps);
  for (int64_t step = 0; step < steps; ++step) {
    const int64_t time = backwards ? steps - 1 - step : step;
    // The shader skips the state when input_axis is 0, so the row is named by counting back from `batch`.
    Value* gates = rewriter.op(ops::rnn_matmul, {{"X", inputs}, {"PreState", state.hidden}, {"WeightList", recurrent}},
                               {{attr::input_axis, 1}, {attr::reverse, true}, {attr::batch, time + 2}});
    // A clip, in the form that fuses into the op before it.
    gates = rewriter.apply(ops::hard_sigmoid, gates, {{attr::slope, 0.5 / kSaturated}, {attr::offset, 0.5}});
    gates = rewriter.scale(gates, 2 * kSaturated, -kSaturated);
    const std::vector<Operand> operands{{"X", gates}, {"Y", state.cell}};
    state.cell = rewriter.op(ops::rnn_cell, operands, {{attr::hidden_size, size}});
    // A cell grows by at most 1 a step.
    if (++largest_cell <= kLargestForTanh) {
      state.hidden = rewriter.op(ops::rnn_hidden, operands, {{attr::hidden_size, size}});
    } else {
      Value* output_gate = rewriter.apply(ops::sigmoid, rewriter.slice(gates, 3, 3 * size, 4 * size));
      state.hidden = rewriter.product(output_gate, rewriter.apply(ops::tanh, state.cell));
    }
    outputs[time] = state.hidden;
  }
  state.sequence = rewriter.concat(outputs, 1);
  return state;
}

}  // namespace

bool lower_lstm(Rewriter& rewriter, Op& op) {
  constexpr int64_t kMostSteps = 4096;
  if (op.type != ops::rnn || op.attrs[attr::mode] != "LSTM" || op.input("SequenceLength") ||
      op.input()->shape()[1] != 1 || op.input()->shape()[0] > kMostSteps)
    return false;
  const int64_t directions = op.attrs[attr::is_bidirec] ? 2 : 1;
  Value* x = op.input();
  Values hiddens;
  Values cells;
  for (int64_t layer = 0; layer < op.attrs[attr::num_layers]; ++layer) {
    Value* rows = view(rewriter, x, {op.input()->shape()[0], x->shape().back()});
    Values sequences;
    for (int64_t direction = 0; direction < directions; ++direction) {
      const Unrolled unrolled = unroll(rewriter, op, rows, layer * directions + direction, direction == 1);
      sequences.push_back(unrolled.sequence);
      hiddens.push_back(unrolled.hidden);
      cells.push_back(unrolled.cell);
    }
    x = rewriter.concat(sequences, 3);
  }
  Values results{x, rewriter.concat(hiddens, 1), rewriter.concat(cells, 1)};
  for (size_t i = 0; i < results.size(); ++i) results[i] = view(rewriter, results[i], op.results[i]->shape());
  return rewriter.replace(op, results);
}

}  // namespace pdopt::paddlejs
