// An LSTM unrolled into the runtime's rnn_* ops: one fc for all steps' inputs, then three or four ops a step. The two
// directions of a layer run in the same ops, as a batch of two. A batch of sequences is left for the writer to refuse.
#include <algorithm>

#include "paddlejs/lower/lowerings.h"
#include "passes/matching.h"

namespace pdopt::paddlejs {
namespace {

// The tanh within rnn_cell and rnn_hidden is NaN above 44.
constexpr double kLargestForTanh = 43;
// Past this, sigmoid and tanh are within 2e-7 of their limits.
constexpr double kSaturated = 16;

Value* padded(Builder& builder, Value* x, int64_t axis, int64_t after, std::string mode = "constant") {
  return builder.apply(ops::pad, x,
                       {{attr::paddings, with_dim(Ints(8), 2 * axis + 1, after)}, {attr::mode, std::move(mode)}});
}

// Of [1, 1, steps, width]. A mirrored border holds the rows backwards, and needs no weight.
Value* backwards(Builder& builder, Value* x) {
  const int64_t last = x->shape()[2] - 1;
  return last == 0 ? x : builder.slice(padded(builder, x, 2, last, "reflect"), 2, last, 2 * last + 1);
}

// One layer, with a direction for each entry of the first axis.
class Layer {
 public:
  Layer(Builder& builder, const Op& op, int64_t index)
      : builder_(builder),
        weights_(op.input_list("WeightList")),
        size_(op.attrs[attr::hidden_size]),
        directions_(op.attrs[attr::is_bidirec] ? 2 : 1),
        first_(index * directions_),
        hidden_(first_state(op.input_list("PreState")[0])),
        cell_(first_state(op.input_list("PreState")[1])),
        largest_cell_(std::max(uniform_value(op.input_list("PreState")[1]).value_or(kLargestForTanh), 0.0)) {}

  // From [1, 1, steps, features] to [1, 1, steps, directions * size].
  Value* run(Value* x) {
    const int64_t steps = x->shape()[2];
    Value* inputs = view(builder_, gates_from_inputs(x), {directions_, steps, 1, 4 * size_});
    Value* recurrent = recurrent_weights();
    Values outputs;
    // A cell grows by at most 1 a step.
    while (std::ssize(outputs) < steps && ++largest_cell_ <= kLargestForTanh)
      outputs.push_back(step(gates_at(std::ssize(outputs), inputs, recurrent)));
    inputs = padded(builder_, inputs, 3, 3 * size_);
    recurrent = padded(builder_, recurrent, 2, 3 * size_);
    while (std::ssize(outputs) < steps)
      outputs.push_back(step_with_large_cell(gates_at(std::ssize(outputs), inputs, recurrent)));

    Value* sequences = builder_.concat(outputs, 2);
    if (directions_ == 1) return sequences;
    const Values each = builder_.add({ops::split, {{"X", sequences}}, {{attr::axis, 0}, {attr::num, 2}}})->results;
    return builder_.concat({each[0], backwards(builder_, each[1])}, 3);
  }

  Value* hidden() const { return hidden_; }
  Value* cell() const { return cell_; }

 private:
  Value* first_state(Value* all) const {
    const Shape shape{directions_, 1, 1, size_};
    const std::optional<double> uniform = uniform_value(all);
    return uniform ? builder_.full(shape, *uniform)
                   : view(builder_, builder_.slice(all, 0, first_, first_ + directions_), shape);
  }

  // The rows of each direction are in the order in which it takes them.
  Value* gates_from_inputs(Value* x) const {
    Values parts;
    for (int64_t index = first_; index < first_ + directions_; ++index) {
      const size_t biases = weights_.size() / 2 + 2 * index;
      Value* first_bias = view(builder_, weights_[biases], {4 * size_});
      Value* bias = builder_.sum(first_bias, view(builder_, weights_[biases + 1], {4 * size_}));
      Value* gates =
          builder_.op(ops::fc, {{"X", x}, {"W", builder_.transpose(weights_[2 * index], {1, 0})}, {"Bias", bias}});
      parts.push_back(index == first_ ? gates : backwards(builder_, gates));
    }
    return builder_.concat(parts, 0);
  }

  Value* recurrent_weights() const {
    Values parts;
    for (int64_t index = first_; index < first_ + directions_; ++index)
      parts.push_back(view(builder_, weights_[2 * index + 1], {1, 1, 4 * size_, size_}));
    return builder_.concat(parts, 0);
  }

  Value* gates_at(int64_t time, Value* inputs, Value* recurrent) const {
    // The shader skips the state when input_axis is 0, so the row is named by counting back from `batch`.
    Value* gates = builder_.op(ops::rnn_matmul, {{"X", inputs}, {"PreState", hidden_}, {"WeightList", recurrent}},
                               {{attr::input_axis, 1}, {attr::reverse, true}, {attr::batch, time + 2}});
    // A clip, in the form that fuses into the op before it.
    gates = builder_.apply(ops::hard_sigmoid, gates, {{attr::slope, 0.5 / kSaturated}, {attr::offset, 0.5}});
    return builder_.scale(gates, 2 * kSaturated, -kSaturated);
  }

  Value* gated(OpType type, Value* gates, Value* state, int64_t distance) const {
    return builder_.op(type, {{"X", gates}, {"Y", state}}, {{attr::hidden_size, distance}});
  }

  Value* step(Value* gates) {
    hidden_ = gated(ops::rnn_hidden, gates, cell_, size_);
    cell_ = gated(ops::rnn_cell, gates, cell_, size_);
    return hidden_;
  }

  // The cell needs a safe tanh of its own, and then the output gate. rnn_cell applies that one too: with three times
  // the distance between gates, it finds the output gate in place of the forget gate, and added zeros as the new value.
  Value* step_with_large_cell(Value* gates) {
    cell_ = gated(ops::rnn_cell, gates, cell_, size_);
    hidden_ = gated(ops::rnn_cell, gates, builder_.apply(ops::tanh, cell_), 3 * size_);
    return hidden_;
  }

  Builder& builder_;
  Values weights_;
  int64_t size_;
  int64_t directions_;
  int64_t first_;  // Counts layers and directions, as the weights and states do.
  Value* hidden_;
  Value* cell_;
  double largest_cell_;
};

}  // namespace

bool lower_lstm(Rewriter& rewriter, Op& op) {
  constexpr int64_t kMostSteps = 4096;
  if (op.type != ops::rnn || op.attrs[attr::mode] != "LSTM" || op.input("SequenceLength") ||
      op.input()->shape()[1] != 1 || op.input()->shape()[0] > kMostSteps)
    return false;
  Value* x = view(rewriter, op.input(), {1, 1, op.input()->shape()[0], op.input()->shape()[2]});
  Values hiddens;
  Values cells;
  for (int64_t index = 0; index < op.attrs[attr::num_layers]; ++index) {
    Layer layer(rewriter, op, index);
    x = layer.run(x);
    hiddens.push_back(layer.hidden());
    cells.push_back(layer.cell());
  }
  Values results{x, rewriter.concat(hiddens, 0), rewriter.concat(cells, 0)};
  for (size_t i = 0; i < results.size(); ++i) results[i] = view(rewriter, results[i], op.results[i]->shape());
  return rewriter.replace(op, results);
}

}  // namespace pdopt::paddlejs
