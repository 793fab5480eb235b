#include "support.h"

namespace pdopt::testing {

TEST(LowerLstm, AStepBecomesTheRuntimesOps) {
  expect_rewrite("lower-lstm", R"(
    input %x : float32[1,1,1]
    input %state : float32[1,1,1]
    weight %w : float32[4,1] = [1, 2, 3, 4]
    weight %b : float32[4] = 0.5
    %y, %h, %c = rnn(%x, PreState=%state, PreState=%state, hidden_size=1,
                     WeightList=%w, WeightList=%w, WeightList=%b, WeightList=%b)
    output y = %y)",
                 R"(
    input %x : float32[1,1,1]
    input %state : float32[1,1,1]
    weight %w : float32[4,1] = [1, 2, 3, 4]
    weight %hidden_w : float32[1,1,4,1] = [1, 2, 3, 4]
    weight %b : float32[4] = 0.5
    %rows = reshape2(%x, shape=[1,1,1,1])
    %input_w = transpose2(%w, axis=[1,0])
    %bias = elementwise_add(%b, Y=%b)
    %from_input = fc(%rows, W=%input_w, Bias=%bias)
    %steps = pad(%from_input, paddings=[0,0,0,0,0,0,0,3])
    %padded_w = pad(%hidden_w, paddings=[0,0,0,0,0,3,0,0])
    %hidden = reshape2(%state, shape=[1,1,1,1])
    %cell = reshape2(%state, shape=[1,1,1,1])
    %sums = rnn_matmul(%steps, PreState=%hidden, WeightList=%padded_w, input_axis=1, batch=2, reverse=true)
    // These two clamp the gates to the range from -16 to 16.
    %unit = hard_sigmoid(%sums, slope=0.03125)
    %gates = scale(%unit, scale=32, bias=-16)
    %next_cell = rnn_cell(%gates, Y=%cell, hidden_size=1)
    %squashed = tanh(%next_cell)
    %next_hidden = rnn_cell(%gates, Y=%squashed, hidden_size=3)
    %y = reshape2(%next_hidden, shape=[1,1,1])
    output y = %y)");
}

TEST(LowerLstm, ABatchIsLeftToBeRefused) {
  expect_no_rewrite("lower-lstm", R"(
    input %x : float32[1,2,1]
    input %state : float32[1,2,1]
    weight %w : float32[4,1] = [1, 2, 3, 4]
    weight %b : float32[4] = 0.5
    %y, %h, %c = rnn(%x, PreState=%state, PreState=%state, hidden_size=1,
                     WeightList=%w, WeightList=%w, WeightList=%b, WeightList=%b)
    output y = %y)");
}

}  // namespace pdopt::testing
